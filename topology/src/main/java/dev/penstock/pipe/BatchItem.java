package dev.penstock.pipe;

/**
 * One record of a batch, with its own key, headers, idempotency key and count of attempts.
 *
 * <pre>{@code
 * List<String> ids = items.stream().map(item -> item.value().productId()).toList();
 * }</pre>
 */
public interface BatchItem<V> extends CallContext {
  V value();
}
