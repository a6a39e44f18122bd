package dev.penstock.pipe.internal.streams;

import dev.penstock.pipe.internal.cluster.UserSettings;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.task.StreamErrorHandler;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Streams configuration of a set. */
public final class StreamsSettings {
  private StreamsSettings() {}

  /**
   * Returns the settings of a set. The user's settings override Penstock's defaults, and the
   * settings that the guarantees need override both.
   *
   * @param stableId the instance's id, if it survives restarts
   */
  static Properties of(
      SetContext context,
      Map<String, Object> user,
      Function<OutgoingRecord, CompletableFuture<Void>> sender,
      String instance,
      @Nullable String stableId) {
    String application = context.set().applicationId(context.namespace());
    Map<String, Object> settings = new HashMap<>(user);
    settings.putIfAbsent("commit.interval.ms", CommitPace.LONGEST_MILLIS);
    // A join in the user's DSL code must wait for its table, which Streams checks between polls.
    boolean hasDsl = !context.set().streams().isEmpty();
    settings.putIfAbsent("poll.ms", hasDsl ? 100 : 1000);
    settings.putIfAbsent("max.task.idle.ms", hasDsl ? 0 : -1);
    settings.putIfAbsent("num.standby.replicas", 1);
    settings.putIfAbsent("probing.rebalance.interval.ms", 60_000);
    settings.putIfAbsent("log.summary.interval.ms", -1);
    settings.putIfAbsent("enable.metrics.push", false);
    settings.putIfAbsent("rocksdb.config.setter", SharedMemory.class);
    settings.putIfAbsent("statestore.uncommitted.max.bytes", 16 << 20);
    forClient(settings, "consumer.", "session.timeout.ms", 6000);
    forClient(settings, "consumer.", "heartbeat.interval.ms", 1000);
    forClient(settings, "consumer.", "fetch.max.bytes", 8 << 20);
    // A partition that the gate resumes is not fetched until the current fetch has returned, so a
    // gated set keeps its fetches short.
    forClient(settings, "main.consumer.", "fetch.max.wait.ms", context.set().gated() ? 100 : 500);
    if (context.set().inputPattern(context.namespace()).isPresent()) {
      // This is how often the consumer looks for new topics. Kafka's default is five minutes.
      forClient(settings, "main.consumer.", "metadata.max.age.ms", 5000);
    }
    // A long linger delays no reader, because a commit sends whatever is waiting. It makes for
    // fewer batches, each of which may cost the broker a disk sync. But Kafka refuses a linger that
    // does not fit into the delivery timeout, and one that the user has set may leave little room.
    boolean deliveryIsLimited =
        user.keySet().stream().anyMatch(name -> name.endsWith("delivery.timeout.ms"));
    forClient(settings, "producer.", "linger.ms", deliveryIsLimited ? 100 : 500);
    forClient(settings, "producer.", "batch.size", 128 << 10);
    forClient(settings, "producer.", "retry.backoff.ms", 2);
    // The broker aborts a transaction after 10 s, so a commit has nothing to gain by waiting a
    // minute.
    forClient(settings, "producer.", "max.block.ms", 15_000);

    settings.put("application.id", application);
    settings.put(
        "client.id",
        (user.containsKey("client.id") ? user.get("client.id") + "-" : "")
            + application
            + "-"
            + instance);
    settings.putAll(UserSettings.FIXED);
    settings.put("main.consumer.auto.offset.reset", "earliest");
    forClient(settings, "producer.", "max.request.size", UserSettings.LARGEST_REQUEST);
    StreamErrorHandler.install(settings, context, sender);
    if (stableId != null) {
      settings.put("main.consumer.group.instance.id", stableId);
    }
    settings.put("state.dir", stateFolder(user, context.host().epoch()).toString());
    Properties properties = new Properties();
    properties.putAll(settings);
    return properties;
  }

  /**
   * Each epoch has its own, so that the state of an earlier namespace is never taken for this
   * one's.
   */
  public static Path stateFolder(Map<String, Object> user, String epoch) {
    Object base =
        user.getOrDefault(
            "state.dir", Path.of(System.getProperty("java.io.tmpdir"), "kafka-streams"));
    return Path.of(base.toString(), epoch);
  }

  private static void forClient(
      Map<String, Object> settings, String prefix, String name, Object value) {
    if (!settings.containsKey(name)) {
      settings.putIfAbsent(prefix + name, value);
    }
  }
}
