package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.Names;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** A Kafka topic that programs outside the pipeline read or write. */
public final class Topic<V> implements Target<V> {
  private final String name;
  private final Serde<V> serde;
  private final Route<V> route;
  private final @Nullable Map<String, String> settings;

  private final @Nullable StartPosition start;

  private Topic(
      String name,
      Serde<V> serde,
      Route<V> route,
      @Nullable Map<String, String> settings,
      @Nullable StartPosition start) {
    this.name = name;
    this.serde = Names.needSerde(name, serde);
    this.route = route;
    this.settings = settings;
    this.start = start;
  }

  /** Returns one of your own topics. It is never prefixed, created or changed. */
  public static <V> Topic<V> existing(String name, Serde<V> serde) {
    return new Topic<>(name, serde, Route.byKey(), null, null);
  }

  /**
   * Returns the topic {@code <namespace>.<name>}, which is created when missing, with the
   * namespace's partition count and these Kafka topic settings.
   */
  public static <V> Topic<V> managed(String name, Serde<V> serde, Map<String, String> settings) {
    return new Topic<>(name, serde, Route.byKey(), Map.copyOf(settings), null);
  }

  /** Returns this topic, with records partitioned some other way than by key. */
  public Topic<V> routed(Route<V> other) {
    return new Topic<>(name, serde, other, settings, start);
  }

  /** Returns this topic, with the place at which a new set begins to read it. */
  public Topic<V> startingAt(StartPosition position) {
    return new Topic<>(name, serde, route, settings, position);
  }

  /** Returns the position that was given to {@link #startingAt}, if any. */
  public Optional<StartPosition> startPosition() {
    return Optional.ofNullable(start);
  }

  /** Returns the settings of a managed topic, and nothing for an existing one. */
  public Optional<Map<String, String>> managedSettings() {
    return Optional.ofNullable(settings);
  }

  @Override
  public Serde<V> serde() {
    return serde;
  }

  @Override
  public Route<V> route() {
    return route;
  }

  @Override
  public String topicIn(String namespace) {
    return settings == null ? name : namespace + "." + name;
  }

  @Override
  public String toString() {
    return name;
  }
}
