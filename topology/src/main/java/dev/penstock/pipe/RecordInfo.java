package dev.penstock.pipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;

/**
 * The key, timestamp, headers and job of the record that a pipe is working on.
 *
 * <pre>{@code
 * orders.mapWithInfo("tag", (order, info) -> new Tagged(order, info.headerText("tenant").orElse("none")))
 * }</pre>
 */
public interface RecordInfo {
  /** Returns the key as UTF-8 text, empty if there is none. */
  String key();

  /** Returns the key as it is in Kafka, for keys that are not text. */
  Optional<byte[]> keyBytes();

  /** Returns the key as a serde reads it, such as {@code key(Serdes.Long())}. */
  default <K> Optional<K> key(Serde<K> serde) {
    return keyBytes().map(bytes -> serde.deserializer().deserialize("", bytes));
  }

  /** Returns the Kafka timestamp of the record that this one came from. */
  Instant timestamp();

  Optional<byte[]> header(String name);

  /** Returns a header as UTF-8 text. */
  default Optional<String> headerText(String name) {
    return header(name).map(bytes -> new String(bytes, UTF_8));
  }

  /** Returns a copy of the headers, which you may change. It has the last value of each name. */
  default Map<String, byte[]> headers() {
    return new LinkedHashMap<>();
  }

  Optional<String> jobId();

  /** Returns how the last merge before this pipe closed. */
  Optional<MergeOutcome> mergeOutcome();
}
