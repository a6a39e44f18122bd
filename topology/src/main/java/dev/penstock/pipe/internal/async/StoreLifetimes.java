package dev.penstock.pipe.internal.async;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells which of the user's stores forget records as time passes. A topology's description does not
 * say, but Streams configures the changelogs of windowed and versioned stores differently from
 * others.
 *
 * @param limited how long each windowed or versioned store kept its records when its changelog was
 *     made
 * @param unlimited the stores that are known to forget nothing. A store whose changelog cannot be
 *     described is in neither group.
 */
record StoreLifetimes(Map<String, Duration> limited, Set<String> unlimited) {
  /** A changelog keeps records this much longer than its store, unless a setting says otherwise. */
  private static final Duration MARGIN = Duration.ofDays(1);

  private static final Logger LOG = LoggerFactory.getLogger(StoreLifetimes.class);

  static StoreLifetimes read(Map<String, Object> settings, String application, Set<String> stores) {
    StoreLifetimes found = new StoreLifetimes(new TreeMap<>(), new TreeSet<>());
    Duration windowMargin =
        Optional.ofNullable(
                settings.get(StreamsConfig.WINDOW_STORE_CHANGE_LOG_ADDITIONAL_RETENTION_MS_CONFIG))
            .map(millis -> Duration.ofMillis(Long.parseLong(millis.toString().strip())))
            .orElse(MARGIN);
    try (KafkaClients clients = new KafkaClients(settings, application)) {
      for (String store : stores) {
        ConfigResource changelog =
            new ConfigResource(ConfigResource.Type.TOPIC, application + "-" + store + "-changelog");
        try {
          Config config =
              clients.get(
                  "describe " + changelog.name(),
                  requireNonNull(
                      clients.admin().describeConfigs(List.of(changelog)).values().get(changelog)));
          Duration compactionLag = millis(config, "min.compaction.lag.ms");
          if (value(config, "cleanup.policy").orElse("").contains("delete")) {
            found.limited.put(store, millis(config, "retention.ms").minus(windowMargin));
          } else if (compactionLag.compareTo(MARGIN) >= 0) {
            found.limited.put(store, compactionLag.minus(MARGIN));
          } else {
            found.unlimited.add(store);
          }
        } catch (PipelineException noChangelogOrNoRight) {
          LOG.info(
              "It is not known whether the store {} forgets records. {}",
              store,
              noChangelogOrNoRight.getMessage());
        }
      }
    }
    return found;
  }

  private static Optional<String> value(Config config, String name) {
    return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
  }

  private static Duration millis(Config config, String name) {
    return Duration.ofMillis(value(config, name).map(Long::parseLong).orElse(0L));
  }
}
