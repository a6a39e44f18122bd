package dev.penstock.pipe;

import java.util.List;
import java.util.Optional;

/**
 * Blocking work for several records at once. It returns one result for each item, in their order.
 *
 * <pre>{@code
 * BatchCall<Order, Long> pricing = items -> {
 *   Map<String, Long> prices = client.prices(items.stream().map(item -> item.value().sku()).toList());
 *   return items.stream()
 *       .map(item -> prices.containsKey(item.value().sku())
 *           ? BatchResult.of(prices.get(item.value().sku()))
 *           : BatchResult.<Long>failed(new NoRetryException("Unknown product")))
 *       .toList();
 * };
 * }</pre>
 *
 * <p>If the whole call throws or times out, its records are tried again in batches of half the
 * size, and no attempt is counted until a record fails alone. So one bad record does not fail the
 * others.
 */
@FunctionalInterface
public interface BatchCall<V, R> {
  List<BatchResult<R>> call(List<BatchItem<V>> items) throws Exception;

  /**
   * Returns a fallback result for a record that will not be tried again. If there is none, the
   * record becomes a dead letter.
   */
  default Optional<R> recover(V value, Throwable cause) {
    return Optional.empty();
  }
}
