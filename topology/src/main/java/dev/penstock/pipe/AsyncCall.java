package dev.penstock.pipe;

import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A {@link Call} for a client that returns a future. It must not block. The future is cancelled
 * when the call times out, or when its partition moves to another instance.
 *
 * <pre>{@code
 * AsyncCall<Order, Long> pricing = (order, call) -> client.priceAsync(order, call.idempotencyKey());
 * orders.ioAsync("price", CallPolicy.orderedByKey(ofSeconds(5)), pricing);
 * }</pre>
 */
@FunctionalInterface
public interface AsyncCall<V, R> {
  CompletionStage<R> call(V value, CallContext context) throws Exception;

  /**
   * Returns a fallback result for a call that will not be tried again. If there is none, the record
   * becomes a dead letter.
   */
  default Optional<R> recover(V value, Throwable cause) {
    return Optional.empty();
  }
}
