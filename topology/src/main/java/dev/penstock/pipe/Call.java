package dev.penstock.pipe;

import java.util.Optional;

/**
 * Blocking or CPU-heavy work for one record. It runs at least once, and its result appears exactly
 * once. It is interrupted when it times out or its partition moves away.
 *
 * <pre>{@code
 * Call<Order, Long> pricing = (order, call) -> client.price(order, call.idempotencyKey());
 * orders.io("price", CallPolicy.orderedByKey(ofSeconds(5)), pricing);
 * }</pre>
 *
 * <p>Any exception is retried as the {@link CallPolicy} says, except {@link RetryAfterException},
 * {@link RetryLaterException} and {@link NoRetryException}.
 */
@FunctionalInterface
public interface Call<V, R> {
  R call(V value, CallContext context) throws Exception;

  /**
   * Returns a fallback result for a call that will not be tried again. If there is none, the record
   * becomes a dead letter.
   */
  default Optional<R> recover(V value, Throwable cause) {
    return Optional.empty();
  }
}
