package dev.penstock.relay.internal.fanout;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** The metrics of the connections that use one protocol. */
record ProtocolMeters(
    AtomicInteger connections, Counter deliveries, Counter cutOffs, Counter refusals) {
  static ProtocolMeters of(Protocol protocol, MeterRegistry meters) {
    String label = protocol.name().toLowerCase(Locale.ROOT);
    AtomicInteger connections = new AtomicInteger();
    Gauge.builder("penstock.relay.connections", connections::get)
        .description("Open connections")
        .tag("protocol", label)
        .register(meters);
    return new ProtocolMeters(
        connections,
        counter("deliveries", "Live messages handed to subscribers", label, meters),
        counter("cutoffs", "Subscribers cut off for being too slow", label, meters),
        counter("refused.connections", "Connections over the limit", label, meters));
  }

  private static Counter counter(
      String name, String description, String label, MeterRegistry meters) {
    return Counter.builder("penstock.relay." + name)
        .description(description)
        .tag("protocol", label)
        .register(meters);
  }
}
