package dev.penstock.pipe;

import java.time.Instant;
import java.util.Optional;

/** The key, timestamp, headers and job of the record that a pipe is working on. */
public interface RecordInfo {
  /** Returns the key as UTF-8 text, empty if there is none. */
  String key();

  /** Returns the key as it is in Kafka, for keys that are not text. */
  Optional<byte[]> keyBytes();

  /** Returns the Kafka timestamp of the record that this one came from. */
  Instant timestamp();

  Optional<byte[]> header(String name);

  Optional<String> jobId();

  /** Returns how the last merge before this pipe closed. */
  Optional<MergeOutcome> mergeOutcome();
}
