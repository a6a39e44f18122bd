package dev.penstock.pipe.internal.meters;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.graph.OffThread;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.graph.PipeSet;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** The meters of one set on this instance. Thread-safe. */
public final class SetMeters implements AutoCloseable {
  private static final Duration[] CALL_BUCKETS =
      millis(1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 120_000);
  private static final Duration[] STEP_BUCKETS =
      millis(0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 50, 250, 1000);

  public final LongAdder restoredRecords = new LongAdder();
  public final LongAdder rebalances = new LongAdder();

  private final MeterRegistry registry;
  private final Tags tags;
  private final Map<String, PipeMeters> pipes = new HashMap<>();
  private final List<Meter> registered = new CopyOnWriteArrayList<>();
  private final Timer steps;

  public SetMeters(MeterRegistry registry, PipeSet set) {
    this.registry = registry;
    this.tags = Tags.of("pipeline", set.pipeline(), "set", set.name());
    set.nodes().stream().filter(PipeNode::named).forEach(this::addPipe);
    counter("penstock.set.restored.records", "Records restored", tags, restoredRecords);
    counter("penstock.set.rebalances", "Rebalances begun", tags, rebalances);
    steps = timer("penstock.set.step", "Time of one step in 16", tags, STEP_BUCKETS);
  }

  /** Returns the counts of a named pipe. */
  public PipeMeters of(String pipe) {
    return requireNonNull(pipes.get(pipe), pipe);
  }

  public Timer steps() {
    return steps;
  }

  public Timer calls(String pipe) {
    return timer("penstock.pipe.call", "Time of an attempt", tags.and("pipe", pipe), CALL_BUCKETS);
  }

  public void gauge(String name, String description, Supplier<Number> value) {
    gauge(name, description, tags, value);
  }

  @Override
  public void close() {
    registered.forEach(registry::remove);
  }

  private void addPipe(PipeNode node) {
    PipeMeters pipe = new PipeMeters();
    pipes.put(node.name(), pipe);
    Tags own = tags.and("pipe", node.name());
    counter("penstock.pipe.records", "Records that entered", own, pipe.records);
    counter("penstock.pipe.dead.letters", "Steps that failed here", own, pipe.deadLetters);
    Operation operation = node.operation();
    if (operation instanceof OffThread) {
      counter("penstock.pipe.retries", "Calls put back to be made again", own, pipe.retries);
    }
    if (operation instanceof OffThread || operation instanceof Operation.Split) {
      gauge("penstock.pipe.pending", "Calls or splits not yet finished", own, pipe.held::sum);
    }
    if (operation instanceof Operation.Merging) {
      gauge("penstock.merges.open", "Merges that wait for parts", own, pipe.held::sum);
      counter("penstock.merges.timed.out", "Merges closed by their deadline", own, pipe.timedOut);
    }
  }

  private void counter(String name, String description, Tags own, LongAdder count) {
    registered.add(
        FunctionCounter.builder(name, count, LongAdder::doubleValue)
            .description(description)
            .tags(own)
            .register(registry));
  }

  private void gauge(String name, String description, Tags own, Supplier<Number> value) {
    registered.add(
        Gauge.builder(name, value).description(description).tags(own).register(registry));
  }

  private Timer timer(String name, String description, Tags own, Duration[] buckets) {
    Timer timer =
        Timer.builder(name)
            .description(description)
            .tags(own)
            .serviceLevelObjectives(buckets)
            .register(registry);
    registered.add(timer);
    return timer;
  }

  private static Duration[] millis(double... bounds) {
    return Arrays.stream(bounds)
        .mapToObj(bound -> Duration.ofNanos(Math.round(bound * 1e6)))
        .toArray(Duration[]::new);
  }
}
