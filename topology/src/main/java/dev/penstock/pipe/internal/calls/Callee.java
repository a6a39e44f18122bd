package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.pipe.internal.meters.PipeMeters;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The service or function that a call pipe calls, as one instance sees it. All the pipe's
 * partitions on that instance share its concurrency limit and what is known of outages and stuck
 * calls. Thread-safe.
 */
public final class Callee {
  private static final double[] CALL_MILLIS = {
    1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 120_000
  };

  public final Workers workers;
  public final ConcurrencyLimiter limiter;
  public final OutageDetector outages;
  final StuckCalls stuckCalls;

  /**
   * Makes the shared parts of a pipe.
   *
   * @param pipe its name in the log
   */
  public Callee(String pipe, CallDefinition<?, ?> definition, Workers workers, PipeMeters meters) {
    this.workers = workers;
    this.limiter =
        new ConcurrencyLimiter(
            definition.rules().concurrency,
            workers.executor(definition.threads()),
            meters.timer("penstock.pipe.call", "Time of an attempt", CALL_MILLIS));
    this.outages = new OutageDetector(pipe, definition.rules());
    this.stuckCalls = new StuckCalls(pipe);
    meters.gauge(
        "penstock.pipe.outages",
        "Throttle keys, or 1 for the whole pipe, paused because the callee is down",
        () -> outages.describe(workers.now()).size());
    meters.gauge(
        "penstock.pipe.stuck.calls",
        "Calls that were stopped and have not returned",
        () -> stuckCalls.describe().size());
  }

  /** Says why some calls are not being made, if that is so. */
  public Optional<String> waiting() {
    List<String> reasons = new ArrayList<>(outages.describe(workers.now()));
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
