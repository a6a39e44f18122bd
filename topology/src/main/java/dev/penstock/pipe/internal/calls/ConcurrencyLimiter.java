package dev.penstock.pipe.internal.calls;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.Timer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Limits how many calls of one pipe run at once on this instance, over all its partitions. A
 * running call holds one <i>slot</i>, and invocations wait here for a free one. Thread-safe.
 */
public final class ConcurrencyLimiter {
  /**
   * A partition may queue this much work here, so that calls go on while its stream thread commits.
   */
  private static final double LOOKAHEAD_MILLIS = 100;

  private static final int MOST_QUEUED = 512;

  private volatile int limit;
  private final Executor executor;
  private final Timer durations;

  // Guarded by this.
  private final Queue<LimitedCall> queue = new ArrayDeque<>();
  private int taken;
  private int abandoned;

  /** The moving average of a call's duration. It is 0 before the first call. */
  private volatile double callMillis;

  public ConcurrencyLimiter(int limit, Executor executor, Timer durations) {
    this.limit = limit;
    this.executor = executor;
    this.durations = durations;
  }

  /** Returns the time that one more call costs this instance, or 0 if it is not known yet. */
  public double serviceMillis() {
    return callMillis / limit;
  }

  /** Returns how many invocations one partition may have waiting for a slot. */
  public int lookahead() {
    double service = serviceMillis();
    return service == 0 ? 1 : (int) Math.max(1, Math.min(MOST_QUEUED, LOOKAHEAD_MILLIS / service));
  }

  public void submit(LimitedCall invocation) {
    synchronized (this) {
      if (taken >= limit) {
        queue.add(invocation);
        return;
      }
      taken++;
    }
    start(invocation);
  }

  /** Changes the limit. If it is lowered, the calls that are running go on. */
  void setLimit(int calls) {
    List<LimitedCall> admitted = new ArrayList<>();
    synchronized (this) {
      limit = calls;
      while (taken < calls && !queue.isEmpty()) {
        taken++;
        admitted.add(queue.remove());
      }
    }
    admitted.forEach(this::start);
  }

  public void release() {
    LimitedCall next;
    synchronized (this) {
      next = taken > limit ? null : queue.poll();
      if (next == null) {
        taken--;
        return;
      }
    }
    start(next);
  }

  public void record(long nanos) {
    durations.record(nanos, NANOSECONDS);
    synchronized (this) {
      double millis = nanos / 1e6;
      callMillis = callMillis == 0 ? millis : callMillis + (millis - callMillis) / 16;
    }
  }

  /**
   * Asks to free the slot of a thread that ignores its interrupt. At most {@code limit} such
   * threads are abandoned, so that they cannot pile up.
   */
  synchronized boolean abandon() {
    if (abandoned >= limit) {
      return false;
    }
    abandoned++;
    return true;
  }

  synchronized void abandonedThreadEnded() {
    abandoned--;
  }

  private void start(LimitedCall invocation) {
    invocation.gotSlot();
    try {
      executor.execute(invocation::run);
    } catch (RejectedExecutionException hostClosed) {
      invocation.cancel();
    }
  }
}
