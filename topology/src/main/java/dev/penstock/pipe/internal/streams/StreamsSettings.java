package dev.penstock.pipe.internal.streams;

import dev.penstock.pipe.internal.pipes.SetContext;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** The Streams configuration of a set. */
final class StreamsSettings {
  private StreamsSettings() {}

  /**
   * Returns Penstock's defaults, under the user's settings, under those that the guarantees need.
   *
   * @param stableId the instance's id, if it survives restarts
   */
  static Properties of(
      SetContext context, Map<String, Object> user, String instance, @Nullable String stableId) {
    String application = context.set().applicationId(context.namespace());
    Map<String, Object> settings = new HashMap<>(user);
    settings.putIfAbsent("commit.interval.ms", CommitPace.LONGEST_MILLIS);
    settings.putIfAbsent("poll.ms", 1000);
    settings.putIfAbsent("num.standby.replicas", 1);
    settings.putIfAbsent("probing.rebalance.interval.ms", 60_000);
    settings.putIfAbsent("log.summary.interval.ms", -1);
    settings.putIfAbsent("enable.metrics.push", false);
    settings.putIfAbsent("rocksdb.config.setter", SharedMemory.class);
    settings.putIfAbsent("statestore.uncommitted.max.bytes", 16 << 20);
    forClient(settings, "consumer.", "session.timeout.ms", 6000);
    forClient(settings, "consumer.", "heartbeat.interval.ms", 1000);
    forClient(settings, "consumer.", "fetch.max.bytes", 8 << 20);
    // A partition that the gate lets go is not fetched until the fetch in flight has returned.
    forClient(settings, "main.consumer.", "fetch.max.wait.ms", context.set().gated() ? 100 : 500);
    // A commit sends what is waiting, so lingering delays no reader; and each batch may cost a
    // sync.
    forClient(settings, "producer.", "linger.ms", 100);
    forClient(settings, "producer.", "batch.size", 128 << 10);
    forClient(settings, "producer.", "retry.backoff.ms", 2);
    // The broker aborts a transaction after 10 s, so a commit has nothing to gain by waiting a
    // minute.
    forClient(settings, "producer.", "max.block.ms", 15_000);

    settings.put("application.id", application);
    settings.put("client.id", application + "-" + instance);
    settings.put("processing.guarantee", StreamsConfig.EXACTLY_ONCE_V2);
    settings.put("group.protocol", "classic");
    settings.put("enable.transactional.statestores", true);
    settings.put("default.interactive.query.isolation.level", "READ_COMMITTED");
    settings.put("max.task.idle.ms", -1);
    settings.put("main.consumer.auto.offset.reset", "earliest");
    settings.put("producer.max.request.size", 4 << 20);
    if (stableId != null) {
      settings.put("main.consumer.group.instance.id", stableId);
    }
    // State from an earlier namespace of this name must never be taken for this one's.
    Object base =
        settings.getOrDefault(
            "state.dir", Path.of(System.getProperty("java.io.tmpdir"), "kafka-streams"));
    settings.put("state.dir", Path.of(base.toString(), context.epoch()).toString());
    Properties properties = new Properties();
    properties.putAll(settings);
    return properties;
  }

  private static void forClient(
      Map<String, Object> settings, String prefix, String name, Object value) {
    if (!settings.containsKey(name)) {
      settings.putIfAbsent(prefix + name, value);
    }
  }
}
