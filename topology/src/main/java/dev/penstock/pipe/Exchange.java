package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.Names;
import org.apache.kafka.common.serialization.Serde;

/**
 * A topic that carries records into the pipe set of the same name. Its records are deleted once
 * they are consumed, and never by age. Any set may send to it, including the set that reads it and
 * the sets of other pipelines.
 *
 * <pre>{@code
 * Exchange<Order> BILLING = Exchange.of("shop", "billing", ORDER, Route.byKey());
 *
 * orders.to(BILLING);
 * pipeline.read(BILLING).io("charge", policy, charging);
 * }</pre>
 */
public final class Exchange<V> implements Target<V> {
  private final String pipeline;
  private final String name;
  private final Serde<V> serde;
  private final Route<V> route;

  private Exchange(String pipeline, String name, Serde<V> serde, Route<V> route) {
    this.pipeline = Names.check("pipeline", pipeline);
    this.name = Names.check("exchange", name);
    this.serde = Names.needSerde(name, serde);
    this.route = route;
  }

  /** Returns the exchange that {@link Pipeline#read} of that pipeline consumes. */
  public static <V> Exchange<V> of(String pipeline, String name, Serde<V> serde, Route<V> route) {
    return new Exchange<>(pipeline, name, serde, route);
  }

  public String pipeline() {
    return pipeline;
  }

  public String name() {
    return name;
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
    return Names.input(namespace, pipeline, name);
  }

  @Override
  public String toString() {
    return pipeline + "." + name;
  }
}
