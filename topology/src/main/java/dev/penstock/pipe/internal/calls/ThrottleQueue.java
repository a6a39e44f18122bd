package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.Throttle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one throttle key in one partition. Stream thread only, except for the two fields
 * that worker threads write.
 */
final class ThrottleQueue {
  static final long STARTING = -1;

  final String key;
  final Deque<QueuedCall> ready = new ArrayDeque<>(1);
  Throttle limits;

  /**
   * How many calls are ready, running, backing off, or waiting behind another call of their order
   * key.
   */
  int pendingCalls;

  /** How many of the pending calls are not waiting behind another call of their order key. */
  int startable;

  /** How many of the startable calls failed to connect in their last attempt. */
  int unreachable;

  boolean probing;
  int probesMade;
  long lastProbeEnded;

  int running;
  long notBefore;
  boolean pauseStored;

  /** Whether this queue is waiting for its turn in the {@link CallQueue}, now or after a delay. */
  boolean scheduled;

  /** The turn that it has put off in order to fill a batch, if it has. */
  CallQueue.@Nullable DelayedTurn filling;

  /**
   * How many pauses calls have asked for. Worker threads raise it. While it is ahead of {@link
   * #pausesHandled}, the stream thread has yet to apply a pause, so no call starts.
   */
  final AtomicInteger pausesAsked = new AtomicInteger();

  int pausesHandled;

  /**
   * When the last call started. The worker thread sets it, because a call can start a while after
   * it was handed over. Until then it is {@link #STARTING}.
   */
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
