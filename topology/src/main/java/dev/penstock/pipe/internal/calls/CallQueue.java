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
 * Decides which pending call of a partition starts next. Time is passed in. Stream thread only.
 *
 * <p>A call has two keys. Its <i>order key</i> is the record's key if the policy is ordered, and
 * calls that share it run one after another. Its <i>throttle key</i> comes from {@code
 * throttledBy}, and calls that share it share that key's limits. Throttle keys take turns, so that
 * a crowded one cannot starve the others. The policy's rate applies to all calls together.
 */
public final class CallQueue {
  public static final Throttle UNLIMITED = new Throttle(Integer.MAX_VALUE, Duration.ZERO);

  /** The stream thread may be this late without lowering the rate. */
  private static final long RATE_SLACK_MILLIS = 20;

  /** In an outage, a throttle key checks this often whether another partition has had a success. */
  private static final long OUTAGE_RECHECK_MILLIS = 500;

  /** A record that has not been tried waits no longer than this to be the next probe. */
  private static final long UNTRIED_PROBE_MILLIS = 5000;

  /** A call that waits behind a stuck call checks this often whether that call has returned. */
  private static final long STUCK_RECHECK_MILLIS = 50;

  private record DelayedTurn(long until, ThrottleQueue throttleQueue) {}

  private final CallRules<?> rules;
  private final Callee callee;
  private final double millisBetweenStarts;
  private final Map<Bytes, QueuedCall> lastOfKey = new HashMap<>();
  private final Map<String, ThrottleQueue> throttleQueues = new HashMap<>();
  private final Queue<ThrottleQueue> turns = new ArrayDeque<>();
  private final Queue<DelayedTurn> delayedTurns =
      new PriorityQueue<>(Comparator.comparingLong(DelayedTurn::until));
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
    ThrottleQueue throttleQueue = queueOf(call.getThrottleKey());
    throttleQueue.limits = limits;
    throttleQueue.pendingCalls++;
    QueuedCall queued = new QueuedCall(sequence, storedBytes, orderKey, throttleQueue);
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

  /**
   * Treats every throttle key as if it had just started a call. This is needed after a restore,
   * because the partition's last owner may have done so a moment ago.
   */
  public void assumeStartedAt(long now) {
    throttleQueues.values().forEach(throttleQueue -> throttleQueue.lastStart = now);
  }

  /** Pauses a throttle key. The caller must have stored the pause, so that it survives a crash. */
  public void pause(String throttleKey, long until) {
    ThrottleQueue throttleQueue = queueOf(throttleKey);
    throttleQueue.notBefore = Math.max(throttleQueue.notBefore, until);
    throttleQueue.pauseStored = true;
    schedule(throttleQueue);
  }

  public long pausedUntil(QueuedCall queued) {
    return queued.throttleQueue.notBefore;
  }

  /** Notes that the pause which an attempt asked for has been applied. */
  public void pauseHandled(QueuedCall queued) {
    queued.throttleQueue.pausesHandled++;
  }

  /**
   * Returns the throttle keys whose stored pauses have ended and can be deleted. Each is returned
   * once.
   */
  public List<String> takeEndedPauses() {
    List<String> ended =
        endedPauses.stream()
            .filter(key -> !throttleQueues.containsKey(key) || !throttleQueues.get(key).pauseStored)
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
      queued.throttleQueue.ready.addFirst(queued);
      schedule(queued.throttleQueue);
    }
    while (!delayedTurns.isEmpty() && delayedTurns.element().until() <= now) {
      turns.add(delayedTurns.remove().throttleQueue());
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

  /** Returns the earliest time at which {@link #next} may have a call to start. */
  public long wakeAt() {
    long wake = turns.isEmpty() ? Long.MAX_VALUE : (long) nextStart;
    if (!backingOff.isEmpty()) {
      wake = Math.min(wake, backingOff.element().notBefore);
    }
    return delayedTurns.isEmpty() ? wake : Math.min(wake, delayedTurns.element().until());
  }

  /** Puts a running call back, to start again no sooner than {@code notBefore}. */
  public void retry(QueuedCall queued, int failedAttempts, long notBefore) {
    queued.failedAttempts = failedAttempts;
    queued.notBefore = notBefore;
    stopped(queued);
    backingOff.add(queued);
    schedule(queued.throttleQueue);
  }

  /**
   * Puts back a running call that failed in an outage. It waits behind the other calls, and its
   * attempt is not counted.
   */
  public void holdForOutage(QueuedCall queued, long now) {
    if (queued.probe) {
      queued.throttleQueue.lastProbeEnded = now;
    }
    stopped(queued);
    queued.throttleQueue.ready.addLast(queued);
    schedule(queued.throttleQueue);
  }

  /** Removes a running call, and lets the next call with its order key start. */
  public void finish(QueuedCall queued) {
    size--;
    bytes -= queued.bytes;
    stopped(queued);
    queued.setUnreachable(false);
    queued.throttleQueue.startable--;
    queued.throttleQueue.pendingCalls--;
    if (queued.follower != null) {
      offer(queued.follower);
    } else if (queued.orderKey != null) {
      lastOfKey.remove(queued.orderKey);
    }
    schedule(queued.throttleQueue);
  }

  private @Nullable QueuedCall takeTurn(ThrottleQueue throttleQueue, long now) {
    boolean down = !throttleQueue.ready.isEmpty() && callee.outages.isDown(throttleQueue.key, now);
    long free =
        Math.max(
            throttleQueue.freeAt(now),
            down ? Math.min(nextProbeAt(throttleQueue, now), now + OUTAGE_RECHECK_MILLIS) : 0);
    if (free > now) {
      delayedTurns.add(new DelayedTurn(free, throttleQueue));
      return null;
    }
    throttleQueue.scheduled = false;
    if (throttleQueue.pauseStored) {
      throttleQueue.pauseStored = false;
      endedPauses.add(throttleQueue.key);
    }
    if (throttleQueue.pendingCalls == 0) {
      throttleQueues.remove(throttleQueue.key);
    }
    if (throttleQueue.ready.isEmpty()
        || throttleQueue.running >= throttleQueue.limits.concurrency()) {
      return null;
    }
    QueuedCall untried = down ? throttleQueue.newestUntried() : null;
    QueuedCall queued =
        untried != null && throttleQueue.ready.removeLastOccurrence(untried)
            ? untried
            : throttleQueue.ready.removeFirst();
    if (!throttleQueue.ready.isEmpty()) {
      schedule(throttleQueue);
    }
    if (callee.stuckCalls.holds(queued)) {
      queued.notBefore = now + STUCK_RECHECK_MILLIS;
      backingOff.add(queued);
      return null;
    }
    queued.probe = down;
    throttleQueue.probing |= down;
    throttleQueue.probesMade = down ? throttleQueue.probesMade + 1 : 0;
    throttleQueue.running++;
    throttleQueue.lastStart = ThrottleQueue.STARTING;
    return queued;
  }

  private long nextProbeAt(ThrottleQueue throttleQueue, long now) {
    long wait =
        throttleQueue.probesMade == 0 ? 0 : rules.backoffMillis(throttleQueue.probesMade, 0);
    long longestForUntried = Math.max(UNTRIED_PROBE_MILLIS, rules.firstBackoff.toMillis());
    return (throttleQueue.probing ? now : throttleQueue.lastProbeEnded)
        + (wait > longestForUntried && throttleQueue.newestUntried() != null
            ? longestForUntried
            : wait);
  }

  private static void stopped(QueuedCall queued) {
    queued.throttleQueue.running--;
    queued.throttleQueue.probing &= !queued.probe;
  }

  private ThrottleQueue queueOf(String key) {
    return throttleQueues.computeIfAbsent(key, unused -> new ThrottleQueue(key, UNLIMITED));
  }

  private void offer(QueuedCall queued) {
    queued.throttleQueue.startable++;
    if (queued.notBefore > 0) {
      backingOff.add(queued);
    } else {
      queued.throttleQueue.ready.addLast(queued);
      schedule(queued.throttleQueue);
    }
  }

  private void schedule(ThrottleQueue throttleQueue) {
    if (!throttleQueue.scheduled) {
      throttleQueue.scheduled = true;
      turns.add(throttleQueue);
    }
  }
}
