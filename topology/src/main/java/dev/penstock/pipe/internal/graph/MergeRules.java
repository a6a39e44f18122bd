package dev.penstock.pipe.internal.graph;

import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a merge.
 *
 * @param deadline counts from the first part, or from the end of a window
 */
public record MergeRules<V, R>(
    Combiner<V, R> combiner, Condition<V, R> condition, Duration deadline, boolean startsOver) {

  public MergeRules<V, R> startingOver() {
    return new MergeRules<>(combiner, condition, deadline, true);
  }

  /** How values become the result. */
  public sealed interface Combiner<V, R> {}

  /** A running result. With no serde, it has the type and the serde of the input. */
  public record Fold<V, R>(@Nullable Serde<R> serde, Supplier<R> initial, BiFunction<R, V, R> add)
      implements Combiner<V, R> {}

  /** A list of all the values. */
  public record Collect<V>() implements Combiner<V, List<V>> {}

  /** When the result is emitted. */
  public sealed interface Condition<V, R> {}

  /** When the split is complete. */
  public record Complete<V, R>() implements Condition<V, R> {}

  /** When enough values have come. */
  public record Count<V, R>(ToLongFunction<? super V> expected) implements Condition<V, R> {}

  /** When the result passes a test. */
  public record Until<V, R>(Predicate<? super R> done) implements Condition<V, R> {}

  /** When a tumbling window has ended. */
  public record Window<V, R>(Duration size) implements Condition<V, R> {}
}
