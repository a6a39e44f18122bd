package dev.penstock.relay.internal.fanout;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.AtomicInteger;

/** The meters of one protocol. */
record ProtocolMeters(
    AtomicInteger connections, Counter deliveries, Counter cutOffs, Counter refusals) {
  static ProtocolMeters of(Protocol protocol, MeterRegistry meters) {
    AtomicInteger connections = new AtomicInteger();
    Gauge.builder("penstock.relay.connections", connections::get)
        .description("Open connections")
        .tag("protocol", protocol.label())
        .register(meters);
    return new ProtocolMeters(
        connections,
        counter("deliveries", "Live messages handed to subscribers", protocol, meters),
        counter("cutoffs", "Subscribers cut off for being too slow", protocol, meters),
        counter("refused.connections", "Connections over the limit", protocol, meters));
  }

  private static Counter counter(
      String name, String description, Protocol protocol, MeterRegistry meters) {
    return Counter.builder("penstock.relay." + name)
        .description(description)
        .tag("protocol", protocol.label())
        .register(meters);
  }
}
