package dev.penstock.pipe;

import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Chooses the partition that a record is sent to.
 *
 * <pre>{@code
 * orders.exchange("by-shop", ORDER, Route.by(Order::shop));
 * }</pre>
 */
public sealed interface Route<V> {
  /** Records with one key share a partition, and keep their order. Kafka's own hash is used. */
  static <V> Route<V> byKey() {
    return new ByKey<>();
  }

  /** Records for which {@code group} gives the same text share a partition. Keys are kept. */
  static <V> Route<V> by(Function<? super V, String> group) {
    return new ByGroup<>(group);
  }

  /** All parts of one outermost split share a partition, as a merge of them needs. */
  static <V> Route<V> byJob() {
    return new ByJob<>();
  }

  /** The record names its partition. One that does not exist makes it a dead letter. */
  static <V> Route<V> toPartition(ToIntFunction<? super V> partition) {
    return new ToPartition<>(partition);
  }

  /** The record keeps the partition number of the set that sends it. */
  static <V> Route<V> samePartition() {
    return new SamePartition<>();
  }

  /** Records go to each partition in turn. Per-key order is given up. */
  static <V> Route<V> evenly() {
    return new Evenly<>();
  }

  /**
   * A record goes where it should be finished soonest, going by the backlog and service time in the
   * registry; evenly while there is no fresh heartbeat. Per-key order is given up.
   */
  static <V> Route<V> leastLoaded() {
    return new LeastLoaded<>();
  }

  /** See {@link #byKey}. */
  record ByKey<V>() implements Route<V> {}

  /** See {@link #by}. */
  record ByGroup<V>(Function<? super V, String> group) implements Route<V> {}

  /** See {@link #byJob}. */
  record ByJob<V>() implements Route<V> {}

  /** See {@link #toPartition}. */
  record ToPartition<V>(ToIntFunction<? super V> partition) implements Route<V> {}

  /** See {@link #samePartition}. */
  record SamePartition<V>() implements Route<V> {}

  /** See {@link #evenly}. */
  record Evenly<V>() implements Route<V> {}

  /** See {@link #leastLoaded}. */
  record LeastLoaded<V>() implements Route<V> {}
}
