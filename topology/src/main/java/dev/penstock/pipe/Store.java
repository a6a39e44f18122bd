package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.Names;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;

/**
 * Durable state of keyed pipes. It is rebuilt from the set's changelog after a crash, and can be
 * queried as {@code <pipeline>.<name>} through {@link PipeSpace}.
 *
 * <pre>{@code
 * Store.OfValue<Long> SEEN = Store.ofValue("seen", Serdes.Long()).expiringAfter(ofDays(7));
 * }</pre>
 */
public sealed interface Store<T> extends PipeResource {
  String name();

  Serde<T> serde();

  /**
   * Returns how long an entry stays after it was last written, if it does not stay for good. The
   * time is by the wall clock, and nothing expires while older input still waits in Kafka. Entries
   * that were there before the store had an expiry count from the start at which it got one.
   */
  Optional<Duration> expiry();

  /** Returns a store with one value for each key. */
  static <T> OfValue<T> ofValue(String name, Serde<T> serde) {
    return new OfValue<>(name, serde);
  }

  /** Returns a store with a sorted map for each key, whose entries are written one by one. */
  static <T> OfMap<T> ofMap(String name, Serde<T> serde) {
    return new OfMap<>(name, serde);
  }

  /** One value for each key. */
  record OfValue<T>(String name, Serde<T> serde, Optional<Duration> expiry) implements Store<T> {
    public OfValue(String name, Serde<T> serde) {
      this(name, serde, Optional.empty());
    }

    /** Returns this store, with each value removed at its {@link Store#expiry}. */
    public OfValue<T> expiringAfter(Duration time) {
      return new OfValue<>(
          name, serde, Optional.of(Names.checkRetention("store '" + name + "'", time)));
    }
  }

  /** A sorted map for each key. */
  record OfMap<T>(String name, Serde<T> serde, Optional<Duration> expiry) implements Store<T> {
    public OfMap(String name, Serde<T> serde) {
      this(name, serde, Optional.empty());
    }

    /** Returns this store, with each entry of each map removed at its own {@link Store#expiry}. */
    public OfMap<T> expiringAfter(Duration time) {
      return new OfMap<>(
          name, serde, Optional.of(Names.checkRetention("store '" + name + "'", time)));
    }
  }
}
