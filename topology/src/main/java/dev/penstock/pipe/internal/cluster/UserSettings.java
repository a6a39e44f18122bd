package dev.penstock.pipe.internal.cluster;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.StartPosition;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which of the user's Kafka settings are honoured, and warns about the others by name. */
public final class UserSettings {
  /** The Streams settings that the guarantees rest on. */
  public static final Map<String, String> FIXED =
      Map.of(
          "processing.guarantee", "exactly_once_v2",
          "group.protocol", "classic",
          "enable.transactional.statestores", "true",
          "default.interactive.query.isolation.level", "READ_COMMITTED");

  /** The size of request that producers must allow, because a dead letter can be this large. */
  public static final int LARGEST_REQUEST = 4 << 20;

  /** These make a write from outside the pipes succeed or fail within 12 seconds. */
  static final Map<String, Integer> WRITER_TIMES =
      Map.of(
          "linger.ms",
          0,
          "max.block.ms",
          2000,
          "request.timeout.ms",
          5000,
          "delivery.timeout.ms",
          10_000);

  private static final Logger LOG = LoggerFactory.getLogger(UserSettings.class);
  private static final String RESET = "auto.offset.reset";
  private static final String BY_DURATION = "by_duration:";
  private static final Pattern CLIENT_PREFIX =
      Pattern.compile("^(((main|restore|global)\\.)?consumer|producer|admin)\\.");

  /** The values of client settings under which exactly-once holds. */
  private static final Map<String, List<String>> SAFE_VALUES =
      Map.of(
          "isolation.level", List.of("read_committed"),
          "enable.auto.commit", List.of("false"),
          "allow.auto.create.topics", List.of("false"),
          "enable.idempotence", List.of("true"),
          "acks", List.of("all", "-1"));

  private static final String NAMED_BY_SET =
      "each set has its own, made from the namespace and its name";
  private static final Map<String, String> NEVER_USED =
      Map.of(
          "application.id", NAMED_BY_SET,
          "group.id", NAMED_BY_SET,
          "transactional.id", NAMED_BY_SET,
          "partition.assignment.strategy", "Kafka Streams assigns the partitions",
          "errors.dead.letter.queue.topic.name", "dead letters go to the namespace's own topic");

  private final Map<String, Object> honoured = new HashMap<>();
  private StartPosition defaultStart = StartPosition.earliest();

  /**
   * Sorts the settings, and logs a warning for each that does not do what it says.
   *
   * @param hasInstanceId whether the options give the instance an id
   */
  public UserSettings(Map<String, Object> given, boolean hasInstanceId, boolean hasDsl) {
    // A name with a client's prefix is longer, and comes later so that it wins.
    given.keySet().stream()
        .sorted(Comparator.comparing(String::length))
        .forEach(
            key -> {
              String name = CLIENT_PREFIX.matcher(key).replaceFirst("");
              String value = String.valueOf(given.get(key)).strip();
              Optional<String> refusal =
                  name.equals(RESET)
                      ? takeStartPosition(key, value)
                      : whyIgnored(name, value, hasInstanceId);
              if (refusal.isPresent()) {
                LOG.warn(
                    "The Kafka setting {}={} is ignored, because {}", key, value, refusal.get());
                return;
              }
              if (!name.equals(RESET)) {
                honoured.put(key, given.get(key));
              }
              limitOf(key, name, value, hasDsl)
                  .ifPresent(limit -> LOG.warn("The Kafka setting {}={} {}", key, value, limit));
            });
  }

  /** Returns the settings to pass on to Kafka's clients and to Streams. */
  public Map<String, Object> honoured() {
    return honoured;
  }

  /** Returns where a new set begins to read a topic that has no start position of its own. */
  StartPosition defaultStart() {
    return defaultStart;
  }

  /** Returns the number of copies that Streams' own setting asks for, if it does. */
  Optional<Integer> replication() {
    return Optional.ofNullable(honoured.get("replication.factor"))
        .map(value -> parse("replication.factor", value.toString().strip(), Integer::valueOf))
        .filter(copies -> copies > 0);
  }

  private Optional<String> takeStartPosition(String key, String value) {
    if (!List.of(RESET, "consumer." + RESET, "main.consumer." + RESET).contains(key)) {
      return Optional.of("stores are always restored from their beginning");
    } else if (value.equals("earliest")) {
      defaultStart = StartPosition.earliest();
    } else if (value.equals("latest")) {
      defaultStart = StartPosition.latest();
    } else if (value.startsWith(BY_DURATION)) {
      defaultStart =
          StartPosition.at(
              Instant.now()
                  .minus(parse(key, value.substring(BY_DURATION.length()), Duration::parse)));
    } else {
      return Optional.of("a set with no offsets can start only at earliest, latest or by_duration");
    }
    return Optional.empty();
  }

  private static Optional<String> whyIgnored(String name, String value, boolean hasInstanceId) {
    List<String> safe = FIXED.containsKey(name) ? List.of(FIXED.get(name)) : SAFE_VALUES.get(name);
    if (safe != null && safe.stream().noneMatch(value::equalsIgnoreCase)) {
      return Optional.of("the guarantees need " + safe.get(0));
    } else if (name.equals("max.request.size")
        && parse(name, value, Long::valueOf) < LARGEST_REQUEST) {
      return Optional.of("a dead letter needs " + LARGEST_REQUEST);
    } else if (name.equals("group.instance.id") && hasInstanceId) {
      return Optional.of("the instance's id is used for it");
    }
    return Optional.ofNullable(NEVER_USED.get(name));
  }

  /** Says where a setting does not apply, for those that are honoured only in part. */
  private static Optional<String> limitOf(String key, String name, String value, boolean hasDsl) {
    if (WRITER_TIMES.containsKey(name) && (key.equals(name) || key.startsWith("producer."))) {
      return Optional.of(
          "applies to the sets, but not to send and submit, which must answer within 15 seconds");
    } else if (name.equals(RESET) && hasDsl && !value.equals("earliest")) {
      return Optional.of(
          "applies to from(...), but not to the topics that viaStream reads; use Consumed for those");
    } else if (name.startsWith("topic.")
        || name.equals("default.timestamp.extractor")
        || name.endsWith("deserialization.exception.handler")
        || name.equals("processing.exception.handler")) {
      return Optional.of("applies only to the Streams DSL code in viaStream");
    }
    return Optional.empty();
  }

  private static <T> T parse(String setting, String value, Function<String, T> parser) {
    try {
      return parser.apply(value);
    } catch (NumberFormatException | DateTimeParseException e) {
      throw new PipelineException("The Kafka setting " + setting + " cannot be '" + value + "'", e);
    }
  }
}
