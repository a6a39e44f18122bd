package dev.penstock.pipe;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A {@link BatchCall} for a client that returns a future. It must not block.
 *
 * <pre>{@code
 * AsyncBatchCall<Order, Long> pricing = items ->
 *     client.pricesAsync(items.stream().map(BatchItem::value).toList())
 *         .thenApply(prices -> prices.stream().map(BatchResult::of).toList());
 * }</pre>
 */
@FunctionalInterface
public interface AsyncBatchCall<V, R> {
  CompletionStage<List<BatchResult<R>>> call(List<BatchItem<V>> items) throws Exception;

  /**
   * Returns a fallback result for a record that will not be tried again. If there is none, the
   * record becomes a dead letter.
   */
  default Optional<R> recover(V value, Throwable cause) {
    return Optional.empty();
  }
}
