package dev.penstock.pipe.internal.step;

import dev.penstock.pipe.MergeOutcome;
import dev.penstock.pipe.RecordInfo;
import java.time.Instant;
import java.util.Optional;

/** Implements {@link RecordInfo} by asking an envelope. */
public interface EnvelopeInfo extends RecordInfo {
  Envelope envelope();

  @Override
  default String key() {
    return envelope().key();
  }

  @Override
  default Optional<byte[]> keyBytes() {
    return envelope().keyBytes();
  }

  @Override
  default Instant timestamp() {
    return envelope().timestamp();
  }

  @Override
  default Optional<byte[]> header(String name) {
    return envelope().header(name);
  }

  @Override
  default Optional<String> jobId() {
    return envelope().jobId();
  }

  @Override
  default Optional<MergeOutcome> mergeOutcome() {
    return envelope().mergeOutcome();
  }
}
