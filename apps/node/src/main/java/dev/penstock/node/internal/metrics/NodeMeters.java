package dev.penstock.node.internal.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** The meters of the JVM, the process and the node as a whole. */
public final class NodeMeters implements AutoCloseable {
  private final JvmGcMetrics collections = new JvmGcMetrics();

  public NodeMeters(MeterRegistry registry, BooleanSupplier ready, LongSupplier freeBytes) {
    collections.bindTo(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    Gauge.builder("penstock.node.ready", () -> ready.getAsBoolean() ? 1 : 0)
        .description("Whether the node has finished starting")
        .register(registry);
    Gauge.builder("penstock.data.free", freeBytes::getAsLong)
        .baseUnit("bytes")
        .description("Space left on the disk of the data folder")
        .register(registry);
  }

  @Override
  public void close() {
    collections.close();
  }
}
