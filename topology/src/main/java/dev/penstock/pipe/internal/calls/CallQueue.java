package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.Batch;
import dev.penstock.pipe.Throttle;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.schemas.pipe.PendingCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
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
 * a crowded one cannot starve the others. The policy's rate applies to all calls together. The
 * records of a batch share their throttle key, and never an order key.
 */
public final class CallQueue {

  /** In an outage, a throttle key checks this often whether another partition has had a success. */
  private static final long OUTAGE_RECHECK_MILLIS = 500;

  /** A record that has not been tried waits no longer than this to be the next probe. */
  private static final long UNTRIED_PROBE_MILLIS = 5000;

  /** A call that waits behind a stuck call checks this often whether that call has returned. */
  private static final long STUCK_RECHECK_MILLIS = 50;

  record DelayedTurn(long until, ThrottleQueue throttleQueue) {}

  private final CallRules<?> rules;
  private final Callee callee;
  private final Batch batch;
  private final Map<Bytes, QueuedCall> lastOfKey = new HashMap<>();
  private final Map<String, ThrottleQueue> throttleQueues = new HashMap<>();
  private final Deque<ThrottleQueue> turns = new ArrayDeque<>();
  private final Queue<DelayedTurn> delayedTurns =
      new PriorityQueue<>(Comparator.comparingLong(DelayedTurn::until));
  private final Queue<QueuedCall> backingOff =
      new PriorityQueue<>(
          Comparator.<QueuedCall>comparingLong(queued -> queued.notBefore)
              .thenComparingLong(QueuedCall::sequence));
  private final List<String> endedPauses = new ArrayList<>();

  /** The permit that this partition has reserved for its next call, if the pipe has a rate. */
  private OptionalDouble permit = OptionalDouble.empty();

  private int size;
  private long bytes;

  public CallQueue(CallDefinition<?, ?> pipe, Callee callee) {
    this.rules = pipe.rules();
    this.batch = pipe.batch();
    this.callee = callee;
  }

  public int size() {
    return size;
  }

  public long bytes() {
    return bytes;
  }

  public void add(
      long sequence,
      int storedBytes,
      @Nullable Bytes orderKey,
      PendingCall call,
      Throttle limits,
      long now) {
    ThrottleQueue throttleQueue = queueOf(call.getThrottleKey());
    throttleQueue.limits = limits;
    throttleQueue.pendingCalls++;
    QueuedCall queued = new QueuedCall(sequence, storedBytes, orderKey, throttleQueue);
    queued.failedAttempts = call.getFailedAttempts();
    queued.notBefore = call.getNotBefore();
    queued.arrived = now;
    queued.largestBatch = batch.size();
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

  /** Returns the records of a call that may start now, if any. They then count as running. */
  public List<QueuedCall> next(long now) {
    while (!backingOff.isEmpty() && backingOff.element().notBefore <= now) {
      QueuedCall queued = backingOff.remove();
      queued.throttleQueue.ready.addFirst(queued);
      gainedReady(queued.throttleQueue);
    }
    while (!delayedTurns.isEmpty() && delayedTurns.element().until() <= now) {
      ThrottleQueue throttleQueue = delayedTurns.remove().throttleQueue();
      throttleQueue.filling = null;
      turns.add(throttleQueue);
    }
    while (!turns.isEmpty() && permitDueAt() <= now) {
      List<QueuedCall> records = takeTurn(turns.remove(), now);
      if (!records.isEmpty()) {
        return records;
      }
    }
    return List.of();
  }

  /** Returns the earliest time at which {@link #next} may have a call to start. */
  public long wakeAt() {
    long wake = turns.isEmpty() ? Long.MAX_VALUE : permitDueAt();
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

  /** Puts back a record whose whole batch failed, to be tried in a smaller one. */
  public void retryInSmallerBatch(QueuedCall queued, int failedSize, long notBefore) {
    queued.largestBatch = (failedSize + 1) / 2;
    retry(queued, queued.failedAttempts, notBefore);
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
    gainedReady(queued.throttleQueue);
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

  private List<QueuedCall> takeTurn(ThrottleQueue throttleQueue, long now) {
    boolean down = !throttleQueue.ready.isEmpty() && callee.outages.isDown(throttleQueue.key, now);
    long free =
        Math.max(
            throttleQueue.freeAt(now),
            down ? Math.min(nextProbeAt(throttleQueue, now), now + OUTAGE_RECHECK_MILLIS) : 0);
    if (free > now) {
      delayedTurns.add(new DelayedTurn(free, throttleQueue));
      return List.of();
    }
    boolean canStart =
        !throttleQueue.ready.isEmpty()
            && throttleQueue.running < throttleQueue.limits.concurrency();
    if (canStart && !down && batchReadyAt(throttleQueue) > now) {
      throttleQueue.filling = new DelayedTurn(batchReadyAt(throttleQueue), throttleQueue);
      delayedTurns.add(throttleQueue.filling);
      return List.of();
    }
    if (canStart && permit.isEmpty() && callee.rate.limited()) {
      permit = OptionalDouble.of(callee.rate.reserve(now));
      turns.addFirst(throttleQueue);
      return List.of();
    }
    throttleQueue.scheduled = false;
    if (throttleQueue.pauseStored) {
      throttleQueue.pauseStored = false;
      endedPauses.add(throttleQueue.key);
    }
    if (throttleQueue.pendingCalls == 0) {
      throttleQueues.remove(throttleQueue.key);
    }
    return canStart ? start(throttleQueue, down, now) : List.of();
  }

  /** Takes the records of one call. While the callee is down, that is one record, as a probe. */
  private List<QueuedCall> start(ThrottleQueue throttleQueue, boolean down, long now) {
    QueuedCall untried = down ? throttleQueue.newestUntried() : null;
    if (untried != null && throttleQueue.ready.removeLastOccurrence(untried)) {
      throttleQueue.ready.addFirst(untried);
    }
    List<QueuedCall> records = new ArrayList<>(1);
    int most = down ? 1 : batch.size();
    while (!throttleQueue.ready.isEmpty()
        && records.size() < Math.min(most, throttleQueue.ready.getFirst().largestBatch)) {
      QueuedCall queued = throttleQueue.ready.removeFirst();
      if (callee.stuckCalls.holds(queued)) {
        queued.notBefore = now + STUCK_RECHECK_MILLIS;
        backingOff.add(queued);
      } else {
        most = Math.min(most, queued.largestBatch);
        queued.probe = down;
        queued.leadsCall = records.isEmpty();
        records.add(queued);
      }
    }
    if (!throttleQueue.ready.isEmpty()) {
      schedule(throttleQueue);
    }
    if (!records.isEmpty()) {
      permit = OptionalDouble.empty();
      throttleQueue.probing |= down;
      throttleQueue.probesMade = down ? throttleQueue.probesMade + 1 : 0;
      throttleQueue.running++;
      throttleQueue.lastStart = ThrottleQueue.STARTING;
    }
    return records;
  }

  private long permitDueAt() {
    return permit.isEmpty() ? 0 : callee.rate.dueAt(permit.getAsDouble());
  }

  /**
   * Returns when the ready records of a throttle key have filled a batch, or waited long enough.
   */
  private long batchReadyAt(ThrottleQueue throttleQueue) {
    QueuedCall first = throttleQueue.ready.getFirst();
    return throttleQueue.ready.size() >= first.largestBatch
        ? 0
        : first.arrived + batch.longestWait().toMillis();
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
    queued.throttleQueue.running -= queued.leadsCall ? 1 : 0;
    queued.throttleQueue.probing &= !queued.probe;
  }

  private ThrottleQueue queueOf(String key) {
    return throttleQueues.computeIfAbsent(
        key, unused -> new ThrottleQueue(key, CallRules.UNLIMITED));
  }

  private void offer(QueuedCall queued) {
    queued.throttleQueue.startable++;
    if (queued.notBefore > 0) {
      backingOff.add(queued);
    } else {
      queued.throttleQueue.ready.addLast(queued);
      gainedReady(queued.throttleQueue);
    }
  }

  /** Gives a throttle key a turn, and at once if it was waiting for a batch that is now ready. */
  private void gainedReady(ThrottleQueue throttleQueue) {
    DelayedTurn filling = throttleQueue.filling;
    if (filling != null && batchReadyAt(throttleQueue) < filling.until()) {
      delayedTurns.remove(filling);
      throttleQueue.filling = null;
      throttleQueue.scheduled = false;
    }
    schedule(throttleQueue);
  }

  private void schedule(ThrottleQueue throttleQueue) {
    if (!throttleQueue.scheduled) {
      throttleQueue.scheduled = true;
      turns.add(throttleQueue);
    }
  }
}
