package dev.penstock.pipe.internal.meters;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Meters that share their tags, and leave the registry together. Thread-safe. */
public abstract class MeterGroup {
  private final MeterRegistry registry;
  private final Tags tags;
  private final List<Meter> registered = new CopyOnWriteArrayList<>();

  MeterGroup(MeterRegistry registry, Tags tags) {
    this.registry = registry;
    this.tags = tags;
  }

  public void counter(String name, String description, LongAdder count) {
    registered.add(
        FunctionCounter.builder(name, count, LongAdder::doubleValue)
            .description(description)
            .tags(tags)
            .register(registry));
  }

  public void gauge(String name, String description, Supplier<Number> value) {
    registered.add(
        Gauge.builder(name, value).description(description).tags(tags).register(registry));
  }

  public Timer timer(String name, String description, double[] bucketMillis) {
    Duration[] buckets =
        Arrays.stream(bucketMillis)
            .mapToObj(bound -> Duration.ofNanos(Math.round(bound * 1e6)))
            .toArray(Duration[]::new);
    Timer timer =
        Timer.builder(name)
            .description(description)
            .tags(tags)
            .serviceLevelObjectives(buckets)
            .register(registry);
    registered.add(timer);
    return timer;
  }

  public void close() {
    registered.forEach(registry::remove);
  }
}
