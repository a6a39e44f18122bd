package dev.penstock.pipe;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Submits work to a pipeline's inlet, from any instance, and finds the results.
 *
 * <pre>{@code
 * Jobs<Long, Long> jobs = host.jobs("primes", Long.class, Long.class);
 * String id = jobs.submit(1_000_000L).join();
 * Job<Long> ended = jobs.await(id).join();
 * }</pre>
 */
public interface Jobs<I, R> {
  /**
   * Submits a job, and returns its id once the job is safely in Kafka. The future fails in the same
   * cases as that of {@link PipeHost#send}, and also if JSON input does not fit the inlet's type.
   */
  CompletableFuture<String> submit(I input);

  /**
   * Works like {@link #submit(Object)}. If a job with this key is still remembered, its id is
   * returned and no second job runs.
   */
  CompletableFuture<String> submit(I input, String idempotencyKey);

  /** Gives a job as it stands, or nothing if it is unknown or has expired. */
  CompletableFuture<Optional<Job<R>>> find(String id);

  /** Gives the job once it has ended. Cancel the future, or time it out, to stop waiting. */
  CompletableFuture<Job<R>> await(String id);

  /** Submits a job and waits for its end. */
  default CompletableFuture<Job<R>> run(I input) {
    return submit(input).thenCompose(this::await);
  }
}
