package dev.penstock.pipe;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A map in a store, sorted by the UTF-8 bytes of its keys. It is valid only during the call that
 * obtained it.
 *
 * <pre>{@code
 * StateMap<Long> centsBySku = context.state(BASKETS);
 * centsBySku.put(order.sku(), order.cents());
 * List<Map.Entry<String, Long>> books = centsBySku.scan("book-", 100);
 * }</pre>
 */
public interface StateMap<T> {
  Optional<T> get(String key);

  void put(String key, T value);

  void remove(String key);

  /** Returns the first {@code limit} entries whose keys start with {@code prefix}. */
  default List<Map.Entry<String, T>> scan(String prefix, int limit) {
    return scanFrom(prefix, prefix, limit);
  }

  /**
   * Works like {@link #scan}, but starts at the key {@code first}. A map used as a queue should be
   * read from a cursor, because a scan has to step over recently removed entries.
   */
  List<Map.Entry<String, T>> scanFrom(String prefix, String first, int limit);
}
