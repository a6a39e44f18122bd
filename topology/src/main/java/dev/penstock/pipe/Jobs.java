package dev.penstock.pipe;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Submits work to a pipeline's inlet, from any instance, and finds the results. */
public interface Jobs<I, R> {
  /**
   * Submits a job, and gives its id once it is durable. Fails as {@link PipeHost#send} does, also
   * for JSON that is not the inlet's type.
   */
  CompletableFuture<String> submit(I input);

  /** As {@link #submit(Object)}, but a key that is still remembered gives the first job again. */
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
