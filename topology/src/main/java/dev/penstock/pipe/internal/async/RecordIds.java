package dev.penstock.pipe.internal.async;

import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Gives each record that enters a task's step an id, from which its idempotency key is made. The id
 * is the same if the record is processed again after a crash. Stream thread only.
 */
final class RecordIds {
  /** The idempotency key of the call whose result this thread is passing on, if it is. */
  static final ThreadLocal<@Nullable String> CAUSE = new ThreadLocal<>();

  private final String prefix;
  private String lastOrigin = "";
  private int count;

  RecordIds(String application, String step) {
    this.prefix = application + "/" + step + "/";
  }

  /**
   * Returns the next id. One source record can become several here, so they are counted. The
   * timestamp tells a topic from an earlier one of that name, whose offsets it reuses. A record
   * that the user's own punctuator made has no source, and gets a random id.
   */
  String next(Optional<RecordMetadata> source, byte @Nullable [] key, long timestamp) {
    String origin = CAUSE.get();
    if (origin == null) {
      origin =
          source
              .filter(record -> record.topic() != null && record.offset() >= 0)
              .map(record -> record.topic() + "/" + record.partition() + "/" + record.offset())
              .orElseGet(() -> UUID.randomUUID().toString());
    }
    count = origin.equals(lastOrigin) ? count + 1 : 0;
    lastOrigin = origin;
    return prefix
        + origin
        + "@"
        + timestamp
        + "/"
        + count
        + "/"
        + (key == null ? "" : HexFormat.of().formatHex(key));
  }
}
