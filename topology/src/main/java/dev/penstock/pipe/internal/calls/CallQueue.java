package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.Throttle;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.schemas.pipe.PendingCall;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Decides which pending call of a partition starts next: in order for each order key, within the
 * limits of each throttle key, with those keys served in turn, and within the rate. Time is passed
 * in. Stream thread only.
 */
public final class CallQueue {
  public static final Throttle UNLIMITED = new Throttle(Integer.MAX_VALUE, Duration.ZERO);

  /** The stream thread may be this late without lowering the rate. */
  private static final long RATE_SLACK_MILLIS = 20;

  /** How soon a throttle key in an outage sees that another partition has had a success. */
  private static final long OUTAGE_RECHECK_MILLIS = 500;

  /** A record that has not been tried waits no longer than this to be the next probe. */
  private static final long UNTRIED_PROBE_MILLIS = 5000;

  /** How soon a key sees that its stuck call has returned. */
  private static final long STUCK_RECHECK_MILLIS = 50;

  private record Rest(long until, ThrottleQueue throttle) {}

  private final CallRules<?> rules;
  private final Callee callee;
  private final double millisBetweenStarts;
  private final Map<Bytes, QueuedCall> lastOfKey = new HashMap<>();
  private final Map<String, ThrottleQueue> throttles = new HashMap<>();
  private final Queue<ThrottleQueue> turns = new ArrayDeque<>();
  private final Queue<Rest> resting = new PriorityQueue<>(Comparator.comparingLong(Rest::until));
  private final Queue<QueuedCall> backingOff =
      new PriorityQueue<>(
          Comparator.<QueuedCall>comparingLong(queued -> queued.notBefore)
              .thenComparingLong(QueuedCall::sequence));
  private final List<String> endedPauses = new ArrayList<>();
  private double nextStart;
  private int size;
  private long bytes;

  /** Makes an empty queue for one of the pipe's partitions, which share its rate equally. */
  public CallQueue(CallRules<?> rules, Callee callee, int partitions) {
    this.rules = rules;
    this.callee = callee;
    this.millisBetweenStarts = rules.rate == 0 ? 0 : 1000 / (rules.rate / partitions);
  }

  public int size() {
    return size;
  }

  public long bytes() {
    return bytes;
  }

  public void add(
      long sequence, int storedBytes, @Nullable Bytes orderKey, PendingCall call, Throttle limits) {
    ThrottleQueue throttle = throttle(call.getThrottleKey());
    throttle.limits = limits;
    throttle.members++;
    QueuedCall queued = new QueuedCall(sequence, storedBytes, orderKey, throttle);
    queued.failedAttempts = call.getFailedAttempts();
    queued.notBefore = call.getNotBefore();
    size++;
    bytes += storedBytes;
    QueuedCall ahead = orderKey == null ? null : lastOfKey.put(orderKey, queued);
    if (ahead == null) {
      offer(queued);
    } else {
      ahead.follower = queued;
    }
  }

  /** After a restore: the last owner may have started a call for any key a moment ago. */
  public void assumeStartedAt(long now) {
    throttles.values().forEach(throttle -> throttle.lastStart = now);
  }

  /** Holds back a throttle key, for which the caller has stored the pause. */
  public void pause(String throttleKey, long until) {
    ThrottleQueue throttle = throttle(throttleKey);
    throttle.notBefore = Math.max(throttle.notBefore, until);
    throttle.pauseStored = true;
    schedule(throttle);
  }

  public long pausedUntil(QueuedCall queued) {
    return queued.throttle.notBefore;
  }

  /** Notes that the pause which an attempt asked for has been applied. */
  public void pauseHandled(QueuedCall queued) {
    queued.throttle.pausesHandled++;
  }

  /** Returns the throttle keys whose stored pauses are of no more use, once each. */
  public List<String> takeEndedPauses() {
    List<String> ended =
        endedPauses.stream()
            .filter(key -> !throttles.containsKey(key) || !throttles.get(key).pauseStored)
            .toList();
    endedPauses.clear();
    return ended;
  }

  public boolean hasEndedPauses() {
    return !endedPauses.isEmpty();
  }

  /** Returns a call that may start now, which then counts as running. */
  public @Nullable QueuedCall next(long now) {
    while (!backingOff.isEmpty() && backingOff.element().notBefore <= now) {
      QueuedCall queued = backingOff.remove();
      queued.throttle.ready.addFirst(queued);
      schedule(queued.throttle);
    }
    while (!resting.isEmpty() && resting.element().until() <= now) {
      turns.add(resting.remove().throttle());
    }
    while (nextStart < now + 1 && !turns.isEmpty()) {
      QueuedCall queued = takeTurn(turns.remove(), now);
      if (queued != null) {
        nextStart = Math.max(nextStart, (double) (now - RATE_SLACK_MILLIS)) + millisBetweenStarts;
        return queued;
      }
    }
    return null;
  }

  /** Returns when {@link #next} may have something new to say. */
  public long wakeAt() {
    long wake = turns.isEmpty() ? Long.MAX_VALUE : (long) nextStart;
    if (!backingOff.isEmpty()) {
      wake = Math.min(wake, backingOff.element().notBefore);
    }
    return resting.isEmpty() ? wake : Math.min(wake, resting.element().until());
  }

  /** Puts a running call back, to start again no sooner than {@code notBefore}. */
  public void retry(QueuedCall queued, int failedAttempts, long notBefore) {
    queued.failedAttempts = failedAttempts;
    queued.notBefore = notBefore;
    stopped(queued);
    backingOff.add(queued);
    schedule(queued.throttle);
  }

  /** Puts back a running call that failed in an outage. It waits behind the others, at no cost. */
  public void holdForOutage(QueuedCall queued, long now) {
    if (queued.probe) {
      queued.throttle.lastProbeEnded = now;
    }
    stopped(queued);
    queued.throttle.ready.addLast(queued);
    schedule(queued.throttle);
  }

  /** Removes a running call, and lets the next of its order key through. */
  public void finish(QueuedCall queued) {
    size--;
    bytes -= queued.bytes;
    stopped(queued);
    queued.setUnreachable(false);
    queued.throttle.startable--;
    queued.throttle.members--;
    if (queued.follower != null) {
      offer(queued.follower);
    } else if (queued.orderKey != null) {
      lastOfKey.remove(queued.orderKey);
    }
    schedule(queued.throttle);
  }

  private @Nullable QueuedCall takeTurn(ThrottleQueue throttle, long now) {
    boolean down = !throttle.ready.isEmpty() && callee.outages.isDown(throttle.key, now);
    long free =
        Math.max(
            throttle.freeAt(now),
            down ? Math.min(nextProbeAt(throttle, now), now + OUTAGE_RECHECK_MILLIS) : 0);
    if (free > now) {
      resting.add(new Rest(free, throttle));
      return null;
    }
    throttle.scheduled = false;
    if (throttle.pauseStored) {
      throttle.pauseStored = false;
      endedPauses.add(throttle.key);
    }
    if (throttle.members == 0) {
      throttles.remove(throttle.key);
    }
    if (throttle.ready.isEmpty() || throttle.running >= throttle.limits.concurrency()) {
      return null;
    }
    QueuedCall untried = down ? throttle.newestUntried() : null;
    QueuedCall queued =
        untried != null && throttle.ready.removeLastOccurrence(untried)
            ? untried
            : throttle.ready.removeFirst();
    if (!throttle.ready.isEmpty()) {
      schedule(throttle);
    }
    if (callee.stuckCalls.holds(queued)) {
      queued.notBefore = now + STUCK_RECHECK_MILLIS;
      backingOff.add(queued);
      return null;
    }
    queued.probe = down;
    throttle.probing |= down;
    throttle.probesMade = down ? throttle.probesMade + 1 : 0;
    throttle.running++;
    throttle.lastStart = ThrottleQueue.STARTING;
    return queued;
  }

  private long nextProbeAt(ThrottleQueue throttle, long now) {
    long wait = throttle.probesMade == 0 ? 0 : rules.backoffMillis(throttle.probesMade, 0);
    long longestForUntried = Math.max(UNTRIED_PROBE_MILLIS, rules.firstBackoff.toMillis());
    return (throttle.probing ? now : throttle.lastProbeEnded)
        + (wait > longestForUntried && throttle.newestUntried() != null ? longestForUntried : wait);
  }

  private static void stopped(QueuedCall queued) {
    queued.throttle.running--;
    queued.throttle.probing &= !queued.probe;
  }

  private ThrottleQueue throttle(String key) {
    return throttles.computeIfAbsent(key, unused -> new ThrottleQueue(key, UNLIMITED));
  }

  private void offer(QueuedCall queued) {
    queued.throttle.startable++;
    if (queued.notBefore > 0) {
      backingOff.add(queued);
    } else {
      queued.throttle.ready.addLast(queued);
      schedule(queued.throttle);
    }
  }

  private void schedule(ThrottleQueue throttle) {
    if (!throttle.scheduled) {
      throttle.scheduled = true;
      turns.add(throttle);
    }
  }
}
