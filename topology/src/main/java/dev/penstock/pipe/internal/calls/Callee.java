package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.PipeControl;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.kinds.CallingDefinition;
import dev.penstock.pipe.internal.meters.PipeMeters;
import io.micrometer.observation.ObservationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The service or function that a call pipe calls, as one instance sees it. All the pipe's
 * partitions on that instance share its limits and what is known of outages and stuck calls.
 * Thread-safe.
 */
public final class Callee {
  private static final double[] CALL_MILLIS = {
    1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 120_000
  };

  public final Workers workers;
  public final ConcurrencyLimiter limiter;
  public final RateLimiter rate;
  public final OutageDetector outages;

  /** How many calls have been handed to the limiter, and have an outcome still to be handled. */
  public final AtomicInteger inFlight = new AtomicInteger();

  final StuckCalls stuckCalls;
  final CallTracer tracer;

  private volatile boolean paused;
  private volatile boolean draining;

  public Callee(
      PipeNode node,
      CallingDefinition definition,
      Workers workers,
      PipeMeters meters,
      ObservationRegistry observations) {
    String pipe = node.fullName();
    this.workers = workers;
    this.limiter =
        new ConcurrencyLimiter(
            definition.rules().concurrency,
            workers.executor(definition.threads()),
            meters.timer("penstock.pipe.call", "Time of an attempt", CALL_MILLIS));
    this.rate = new RateLimiter(definition.rules().rate, workers.now());
    this.outages = new OutageDetector(pipe, definition.rules());
    this.stuckCalls = new StuckCalls(pipe);
    this.tracer = new CallTracer(observations, node, definition.batched());
    meters.gauge(
        "penstock.pipe.outages",
        "Throttle keys, or 1 for the whole pipe, paused because the callee is down",
        () -> outages.describe(workers.now()).size());
    meters.gauge(
        "penstock.pipe.stuck.calls",
        "Calls that were stopped and have not returned",
        () -> stuckCalls.describe().size());
    meters.gauge(
        "penstock.pipe.paused", "1 while an operator has paused the pipe", () -> paused ? 1 : 0);
  }

  public boolean acceptsCalls() {
    return !paused && !draining;
  }

  public void apply(PipeControl.Settings settings) {
    paused = settings.paused();
    rate.setRate(settings.ratePerSecond().orElse(0), workers.now());
    limiter.setLimit(settings.concurrency());
  }

  /** Lets no further call start, because the instance is about to stop. */
  void beginDrain() {
    draining = true;
  }

  /** Says why some calls are not being made, if that is so. */
  public Optional<String> waiting() {
    List<String> reasons = new ArrayList<>();
    if (paused) {
      reasons.add("Paused by an operator");
    }
    reasons.addAll(outages.describe(workers.now()));
    reasons.addAll(stuckCalls.describe());
    return reasons.stream()
        .findFirst()
        .map(
            first ->
                reasons.size() == 1
                    ? first
                    : "%s (and %d more)".formatted(first, reasons.size() - 1));
  }
}
