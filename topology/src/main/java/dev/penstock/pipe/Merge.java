package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.MergeRules;
import dev.penstock.pipe.internal.graph.Names;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.serialization.Serde;

/**
 * What a merge pipe computes, and when it emits. Parts of a split merge with the other parts of
 * that split; any other records merge by key.
 *
 * <pre>{@code
 * Merge.reducing(ZERO, BigInteger::add).whenComplete().orAfter(ofMinutes(5))
 * Merge.<Line>collecting().whenCount(Line::linesInOrder).orAfter(ofHours(1))
 * }</pre>
 */
public final class Merge<V, R> {
  private final MergeRules<V, R> rules;

  private Merge(MergeRules<V, R> rules) {
    this.rules = rules;
  }

  /** Combines values as they arrive, in no promised order. */
  public static <V> Combining<V, V> reducing(V zero, BinaryOperator<V> operator) {
    return new Combining<>(new MergeRules.Fold<>(null, () -> zero, operator));
  }

  /** Folds values, as they arrive, into a result that is stored with {@code serde}. */
  public static <V, R> Combining<V, R> folding(
      Serde<R> serde, Supplier<R> initial, BiFunction<R, V, R> add) {
    return new Combining<>(new MergeRules.Fold<>(Names.needSerde("merge", serde), initial, add));
  }

  /**
   * Collects the values in a list. Parts of a split are in the order of the split, and other
   * records are in the order of their arrival.
   */
  public static <V> Combining<V, List<V>> collecting() {
    return new Combining<>(new MergeRules.Collect<>());
  }

  /**
   * Lets the next record with the same key begin a new merge, as batching needs. Otherwise, for a
   * day after a merge has closed, a record for it is late and becomes a dead letter.
   */
  public Merge<V, R> thenStartOver() {
    return new Merge<>(rules.startingOver());
  }

  MergeRules<V, R> rules() {
    return rules;
  }

  /** A merge that still needs its condition. */
  public static final class Combining<V, R> {
    private final MergeRules.Combiner<V, R> combiner;

    private Combining(MergeRules.Combiner<V, R> combiner) {
      this.combiner = combiner;
    }

    /** Emits when every part of the split has arrived, has been filtered out or has failed. */
    public Closing<V, R> whenComplete() {
      return new Closing<>(combiner, new MergeRules.Complete<>());
    }

    /** Emits when as many values have come as the latest of them says to expect. */
    public Closing<V, R> whenCount(ToLongFunction<? super V> expected) {
      return new Closing<>(combiner, new MergeRules.Count<>(expected));
    }

    /** Emits when the result so far passes a test, which runs after each value. */
    public Closing<V, R> when(Predicate<? super R> done) {
      return new Closing<>(combiner, new MergeRules.Until<>(done));
    }

    /**
     * Merges by key and by tumbling window of record time. A window is emitted {@code grace} after
     * its end, or after its first record if that came later, with no further input needed. The
     * result's timestamp is the window's start.
     */
    public Merge<V, R> perWindow(Duration size, Duration grace) {
      if (size.toMillis() < 1 || grace.isNegative()) {
        throw new IllegalArgumentException(
            "A window needs a size above 0 and a grace of 0 or more");
      }
      return new Merge<>(new MergeRules<>(combiner, new MergeRules.Window<>(size), grace, false));
    }
  }

  /** A merge that still needs its deadline. */
  public static final class Closing<V, R> {
    private final MergeRules.Combiner<V, R> combiner;
    private final MergeRules.Condition<V, R> condition;

    private Closing(MergeRules.Combiner<V, R> combiner, MergeRules.Condition<V, R> condition) {
      this.combiner = combiner;
      this.condition = condition;
    }

    /**
     * Sets the deadline, which counts from the first part. When it passes, the result so far is
     * emitted and marked partial. The deadline waits while the set is behind on its input.
     */
    public Merge<V, R> orAfter(Duration deadline) {
      if (deadline.toMillis() < 1) {
        throw new IllegalArgumentException("A merge's deadline must be above zero");
      }
      return new Merge<>(new MergeRules<>(combiner, condition, deadline, false));
    }
  }
}
