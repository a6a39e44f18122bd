package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.Throttle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The calls of one throttle key in one partition. Stream thread only, but where it says. */
final class ThrottleQueue {
  static final long STARTING = -1;

  final String key;
  final Deque<QueuedCall> ready = new ArrayDeque<>(1);
  Throttle limits;

  /** All its pending calls: ready, running, backing off or behind another of their order key. */
  int members;

  /** Those that are not behind another call of their order key. */
  int startable;

  /** Those of the startable calls whose last attempt failed to connect. */
  int unreachable;

  boolean probing;
  int probesMade;
  long lastProbeEnded;

  int running;
  long notBefore;
  boolean pauseStored;

  /** Whether it is waiting for its turn, or resting. */
  boolean scheduled;

  /** Raised by workers. While it is ahead of {@link #pausesHandled}, no call starts. */
  final AtomicInteger pausesAsked = new AtomicInteger();

  int pausesHandled;

  /** Set by the worker, since a call can start a while after it was handed over. */
  volatile long lastStart;

  ThrottleQueue(String key, Throttle limits) {
    this.key = key;
    this.limits = limits;
  }

  /** Returns the earliest time for its next call. */
  long freeAt(long now) {
    long delay = limits.delay().toMillis();
    long started = lastStart;
    return delay == 0
        ? notBefore
        : Math.max(notBefore, (started == STARTING ? now : started) + delay);
  }

  boolean allUnreachable() {
    return unreachable == startable;
  }

  /**
   * Returns the newest ready call that has not failed yet. It makes the best probe, because it is
   * the least likely to share a fault with the records that have.
   */
  @Nullable QueuedCall newestUntried() {
    for (Iterator<QueuedCall> calls = ready.descendingIterator(); calls.hasNext(); ) {
      QueuedCall call = calls.next();
      if (call.streak == null) {
        return call;
      }
    }
    return null;
  }
}
