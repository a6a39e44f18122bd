package dev.penstock.pipe;

import java.util.Optional;

/**
 * The current key's value in a store. Valid only during the call that obtained it.
 *
 * <pre>{@code
 * StateValue<Long> total = context.state(TOTALS);
 * total.set(total.get().orElse(0L) + order.cents());
 * }</pre>
 */
public interface StateValue<T> {
  Optional<T> get();

  void set(T value);

  void clear();
}
