package dev.penstock.pipe.internal.calls;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Tells whether this process uses most of the CPU time that it can have. Thread-safe.
 *
 * <p>It does not ask the JVM for the load, because each such question restarts the period over
 * which the JVM measures it, also for the application's own metrics.
 */
final class CpuLoad {
  private static final double HIGH_SHARE = 0.75;
  private static final long PERIOD_NANOS = Duration.ofSeconds(1).toNanos();

  private final LongSupplier elapsedNanos;
  private final LongSupplier cpuNanos;
  private final int processors;

  // Guarded by this.
  private long measuredAt;
  private long cpuBefore;
  private boolean high;

  CpuLoad(LongSupplier elapsedNanos, LongSupplier cpuNanos, int processors) {
    this.elapsedNanos = elapsedNanos;
    this.cpuNanos = cpuNanos;
    this.processors = processors;
    this.measuredAt = elapsedNanos.getAsLong();
    this.cpuBefore = cpuNanos.getAsLong();
  }

  static CpuLoad ofThisProcess() {
    return new CpuLoad(
        System::nanoTime,
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)::getProcessCpuTime,
        Runtime.getRuntime().availableProcessors());
  }

  /** Returns whether the load was high in the latest period, which is a second or longer. */
  synchronized boolean isHigh() {
    long period = elapsedNanos.getAsLong() - measuredAt;
    if (period >= PERIOD_NANOS) {
      long cpu = cpuNanos.getAsLong();
      high = cpu - cpuBefore >= HIGH_SHARE * processors * period;
      measuredAt += period;
      cpuBefore = cpu;
    }
    return high;
  }
}
