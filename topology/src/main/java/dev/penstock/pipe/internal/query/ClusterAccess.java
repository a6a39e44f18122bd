package dev.penstock.pipe.internal.query;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.Target;
import dev.penstock.pipe.UnavailableException;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Router;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** How jobs, queries and dead letters reach the sets, on Kafka or in the test kit. */
public record ClusterAccess(
    String namespace,
    Router router,
    Function<OutgoingRecord, CompletableFuture<Void>> sender,
    StoreReader reader,
    LongSupplier clock) {
  /** Writes a record from outside any pipe. A null value is a tombstone. */
  public <K, V> CompletableFuture<Void> send(
      Target<V> target, Serde<K> keySerde, K key, @Nullable V value, Map<String, byte[]> headers) {
    try {
      List<Header> fields = new ArrayList<>();
      headers.forEach((name, bytes) -> fields.add(new Envelope.Field(name, bytes)));
      byte[] keyBytes =
          keySerde.serializer().serialize(target.topicIn(namespace), requireNonNull(key));
      Envelope envelope = new Envelope(keyBytes, clock.getAsLong(), fields, RecordLineage.NONE);
      return sender.apply(router.address(target, value, envelope, RecordLineage.NONE, 0));
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(
          Failures.isOutage(e) ? new UnavailableException(Failures.rootCause(e), e) : e);
    }
  }
}
