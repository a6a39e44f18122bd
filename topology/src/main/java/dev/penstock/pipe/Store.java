package dev.penstock.pipe;

import org.apache.kafka.common.serialization.Serde;

/**
 * Durable state of keyed pipes. It is rebuilt from the set's changelog after a crash, and can be
 * queried as {@code <pipeline>.<name>} through {@link PipeSpace}.
 */
public sealed interface Store<T> extends PipeResource {
  String name();

  Serde<T> serde();

  /** Returns a store with one value for each key. */
  static <T> OfValue<T> ofValue(String name, Serde<T> serde) {
    return new OfValue<>(name, serde);
  }

  /** Returns a store with a sorted map for each key, whose entries are written one by one. */
  static <T> OfMap<T> ofMap(String name, Serde<T> serde) {
    return new OfMap<>(name, serde);
  }

  /** One value for each key. */
  record OfValue<T>(String name, Serde<T> serde) implements Store<T> {}

  /** A sorted map for each key. */
  record OfMap<T>(String name, Serde<T> serde) implements Store<T> {}
}
