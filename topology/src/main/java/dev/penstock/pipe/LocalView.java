package dev.penstock.pipe;

import java.io.IOException;
import java.util.Optional;

/**
 * Your own structure over one partition of a store, such as a search index. See {@link View}.
 *
 * <pre>{@code
 * final class Total implements LocalView<Long, String, Long> {
 *   private final Map<String, Long> cents = new ConcurrentHashMap<>();
 *
 *   public void put(ViewKey key, Long value) { cents.put(key.text(), value); }
 *   public void remove(ViewKey key) { cents.remove(key.text()); }
 *   public void clear() { cents.clear(); }
 *   public Long answer(String prefix) {
 *     return cents.entrySet().stream().filter(e -> e.getKey().startsWith(prefix)).mapToLong(Map.Entry::getValue).sum();
 *   }
 * }
 * }</pre>
 *
 * <p>One thread makes all the changes, and other threads call {@link #answer} meanwhile. A change
 * may be repeated after a crash. If a change throws, the view is closed and opened again, and
 * queries fail until it has got past that change.
 *
 * @param <T> the store's values
 * @param <Q> a query
 * @param <A> this partition's answer
 */
public interface LocalView<T, Q, A> extends AutoCloseable {
  /** Takes a new or changed entry. */
  void put(ViewKey key, T value) throws Exception;

  /** Takes the removal of an entry, which this view may never have had. */
  void remove(ViewKey key) throws Exception;

  /** Drops everything, because the view is about to be built again from the start. */
  void clear() throws Exception;

  /**
   * Answers a query. Throw {@link IllegalArgumentException} for one that is the asker's mistake.
   */
  A answer(Q query) throws Exception;

  /**
   * Makes the changes so far durable, together with this position. A view that keeps nothing on
   * disk need not implement this, and is built again whenever it is opened.
   */
  default void save(String position) throws Exception {}

  /** Returns the position that was last saved, if the data that goes with it is still there. */
  default Optional<String> savedPosition() throws Exception {
    return Optional.empty();
  }

  /** Called when the partition moves away or the host closes, and never while a query runs. */
  @Override
  default void close() throws IOException {}
}
