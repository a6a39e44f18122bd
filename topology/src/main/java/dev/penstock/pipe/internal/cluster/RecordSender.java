package dev.penstock.pipe.internal.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.penstock.pipe.UnavailableException;
import dev.penstock.pipe.internal.calls.Callbacks;
import dev.penstock.pipe.internal.calls.ThreadWorkers;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.TopicLimits;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.producer.Producer;

/** Writes records from outside any transaction, and never blocks its caller. Thread-safe. */
public final class RecordSender implements AutoCloseable {
  private static final long TIMEOUT_SECONDS = 15;
  private static final int MOST_QUEUED_BYTES = 64 << 20;
  private static final int BYTES_PER_RECORD = 256;

  private final Producer<byte[], byte[]> producer;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(ThreadWorkers.daemons("sender"));
  private final Semaphore room = new Semaphore(MOST_QUEUED_BYTES);

  public RecordSender(Producer<byte[], byte[]> producer) {
    this.producer = producer;
  }

  public CompletableFuture<Void> send(OutgoingRecord record) {
    int bytes =
        (int) TopicLimits.sizeOf(record.key(), record.bytes(), record.headers()) + BYTES_PER_RECORD;
    if (!room.tryAcquire(bytes)) {
      return CompletableFuture.failedFuture(
          new UnavailableException("Too many records are waiting to be written to Kafka"));
    }
    CompletableFuture<Void> durable = new CompletableFuture<>();
    try {
      thread.execute(
          () -> {
            room.release(bytes);
            if (!durable.isDone()) {
              write(record, durable);
            }
          });
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(new UnavailableException("The host is closed"));
    }
    return Callbacks.handOff(
        durable
            .orTimeout(TIMEOUT_SECONDS, SECONDS)
            .exceptionally(
                failure -> {
                  throw new UnavailableException(
                      "Kafka did not confirm the record: " + Failures.oneLine(failure), failure);
                }));
  }

  @Override
  public void close() {
    thread.shutdown();
    try {
      thread.awaitTermination(2, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    producer.close(Duration.ofSeconds(2));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback carries the outcome.
  private void write(OutgoingRecord record, CompletableFuture<Void> durable) {
    try {
      producer.send(
          record.toProducerRecord(),
          (written, failure) -> {
            if (failure == null) {
              durable.complete(null);
            } else {
              durable.completeExceptionally(failure);
            }
          });
    } catch (RuntimeException e) {
      durable.completeExceptionally(e);
    }
  }
}
