package dev.penstock.pipe.internal.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.MergeOutcome;
import dev.penstock.pipe.RecordInfo;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.header.Header;

/** Implements {@link RecordInfo} by reading an envelope. */
public interface EnvelopeInfo extends RecordInfo {
  Envelope envelope();

  @Override
  default String key() {
    byte[] key = envelope().rawKey();
    return key == null ? "" : new String(key, UTF_8);
  }

  @Override
  default Optional<byte[]> keyBytes() {
    return Optional.ofNullable(envelope().rawKey()).map(byte[]::clone);
  }

  @Override
  default Instant timestamp() {
    return Instant.ofEpochMilli(envelope().time());
  }

  @Override
  default Optional<byte[]> header(String name) {
    List<Header> headers = envelope().kafkaHeaders();
    for (int i = headers.size() - 1; i >= 0; i--) {
      if (headers.get(i).key().equals(name)) {
        return Optional.ofNullable(headers.get(i).value());
      }
    }
    return Optional.empty();
  }

  @Override
  default Map<String, byte[]> headers() {
    Map<String, byte[]> copy = new LinkedHashMap<>();
    envelope().kafkaHeaders().forEach(header -> copy.put(header.key(), header.value()));
    return copy;
  }

  @Override
  default Optional<String> jobId() {
    return Optional.ofNullable(envelope().lineage().job());
  }

  @Override
  default Optional<MergeOutcome> mergeOutcome() {
    return Optional.ofNullable(envelope().lineage().merge());
  }
}
