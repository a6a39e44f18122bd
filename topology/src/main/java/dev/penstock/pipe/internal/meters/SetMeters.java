package dev.penstock.pipe.internal.meters;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.graph.PipeSet;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The meters of one set on this instance. Thread-safe. */
public final class SetMeters extends MeterGroup {
  private static final double[] STEP_MILLIS = {
    0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 50, 250, 1000
  };

  public final LongAdder restoredRecords = new LongAdder();
  public final LongAdder rebalances = new LongAdder();
  public final LongAdder expiredLetters = new LongAdder();
  public final Timer steps;
  private final Map<String, PipeMeters> pipes = new HashMap<>();

  public SetMeters(MeterRegistry registry, PipeSet set) {
    super(registry, tags(set));
    for (PipeNode node : set.nodes()) {
      if (node.named()) {
        PipeMeters meters = new PipeMeters(registry, tags(set).and("pipe", node.name()));
        node.definition().registerMeters(meters);
        pipes.put(node.name(), meters);
      }
    }
    counter("penstock.set.restored.records", "Records restored", restoredRecords);
    counter("penstock.set.rebalances", "Rebalances begun", rebalances);
    counter("penstock.set.expired.letters", "Dead letters discarded for their age", expiredLetters);
    steps = timer("penstock.set.step", "Time of one step in 16", STEP_MILLIS);
  }

  /** Returns the counts of a named pipe. */
  public PipeMeters of(String pipe) {
    return requireNonNull(pipes.get(pipe), pipe);
  }

  @Override
  public void close() {
    pipes.values().forEach(PipeMeters::close);
    super.close();
  }

  private static Tags tags(PipeSet set) {
    return Tags.of("pipeline", set.pipeline(), "set", set.name());
  }
}
