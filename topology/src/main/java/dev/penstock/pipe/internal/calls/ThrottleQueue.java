package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.Throttle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;

/** The calls of one throttle key in one partition. Stream thread only, but where it says. */
final class ThrottleQueue {
  static final long STARTING = -1;

  final String key;
  final Deque<QueuedCall> ready = new ArrayDeque<>(1);
  Throttle limits;

  /** All its pending calls: ready, running, backing off or behind another of their order key. */
  int members;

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
}
