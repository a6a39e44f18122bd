package dev.penstock.pipe;

import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * As {@link Call}, for a client that returns a future. It must not block. The future is cancelled
 * when it times out or its partition moves away.
 */
@FunctionalInterface
public interface AsyncCall<V, R> {
  CompletionStage<R> call(V value, CallContext context) throws Exception;

  /** Gives a result for a call that has failed for good. Without one it becomes a dead letter. */
  default Optional<R> recover(V value, Throwable cause) {
    return Optional.empty();
  }
}
