package dev.penstock.pipe.internal.calls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets the calls in flight end before an instance stops, so that they are not made again. */
public final class Drain {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(Drain.class);
  private static final Duration RECHECK = Duration.ofMillis(5);

  private Drain() {}

  /**
   * Stops new calls, and waits until the stream threads have handled the outcomes of the others.
   * Closing Streams then commits those outcomes.
   */
  public static void await(Collection<Callee> callees, Duration timeout) {
    callees.forEach(Callee::beginDrain);
    int running = inFlight(callees);
    if (running > 0 && !timeout.isZero()) {
      LOG.info(
          "Waiting up to {} ms for calls in flight: {}", MILLISECONDS.convert(timeout), running);
    }
    long began = System.nanoTime();
    while (inFlight(callees) > 0
        && System.nanoTime() - began < NANOSECONDS.convert(timeout)
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(RECHECK.toNanos());
    }
    int left = inFlight(callees);
    if (left > 0 && !timeout.isZero()) {
      LOG.warn(
          "Calls still in flight after {} ms: {}. They are stopped, and the next owner of their partitions makes them again",
          timeout.toMillis(),
          left);
    }
  }

  private static int inFlight(Collection<Callee> callees) {
    return callees.stream().mapToInt(callee -> callee.inFlight.get()).sum();
  }
}
