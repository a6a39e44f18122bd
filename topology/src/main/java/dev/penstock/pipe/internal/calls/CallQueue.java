package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.Throttle;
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

  private record Rest(long until, Lane lane) {}

  private final double millisBetweenStarts;
  private final Map<Bytes, Ticket> lastOfKey = new HashMap<>();
  private final Map<String, Lane> lanes = new HashMap<>();
  private final Queue<Lane> turns = new ArrayDeque<>();
  private final Queue<Rest> resting = new PriorityQueue<>(Comparator.comparingLong(Rest::until));
  private final Queue<Ticket> backingOff =
      new PriorityQueue<>(
          Comparator.<Ticket>comparingLong(ticket -> ticket.notBefore)
              .thenComparingLong(Ticket::sequence));
  private final List<String> endedPauses = new ArrayList<>();
  private double nextStart;
  private int size;
  private long bytes;

  /**
   * Makes an empty queue.
   *
   * @param rate starts a second in this partition, or 0 for no limit
   */
  public CallQueue(double rate) {
    this.millisBetweenStarts = rate == 0 ? 0 : 1000 / rate;
  }

  public int size() {
    return size;
  }

  public long bytes() {
    return bytes;
  }

  public void add(
      long sequence, int storedBytes, @Nullable Bytes orderKey, PendingCall call, Throttle limits) {
    Lane lane = lane(call.getThrottleKey());
    lane.limits = limits;
    lane.members++;
    Ticket ticket = new Ticket(sequence, storedBytes, orderKey, lane);
    ticket.failedAttempts = call.getFailedAttempts();
    ticket.notBefore = call.getNotBefore();
    size++;
    bytes += storedBytes;
    Ticket ahead = orderKey == null ? null : lastOfKey.put(orderKey, ticket);
    if (ahead == null) {
      offer(ticket);
    } else {
      ahead.follower = ticket;
    }
  }

  /** After a restore: the last owner may have started a call for any key a moment ago. */
  public void assumeStartedAt(long now) {
    lanes.values().forEach(lane -> lane.lastStart = now);
  }

  /** Holds back a throttle key, for which the caller has stored the pause. */
  public void pause(String throttleKey, long until) {
    Lane lane = lane(throttleKey);
    lane.notBefore = Math.max(lane.notBefore, until);
    lane.pauseStored = true;
    schedule(lane);
  }

  public long pausedUntil(Ticket ticket) {
    return ticket.lane.notBefore;
  }

  /** Notes that the pause which an attempt asked for has been applied. */
  public void pauseHandled(Ticket ticket) {
    ticket.lane.pausesHandled++;
  }

  /** Returns the throttle keys whose stored pauses are of no more use, once each. */
  public List<String> takeEndedPauses() {
    List<String> ended =
        endedPauses.stream()
            .filter(key -> !lanes.containsKey(key) || !lanes.get(key).pauseStored)
            .toList();
    endedPauses.clear();
    return ended;
  }

  public boolean hasEndedPauses() {
    return !endedPauses.isEmpty();
  }

  /** Returns a call that may start now, which then counts as running. */
  public @Nullable Ticket next(long now) {
    while (!backingOff.isEmpty() && backingOff.element().notBefore <= now) {
      Ticket ticket = backingOff.remove();
      ticket.lane.ready.addFirst(ticket);
      schedule(ticket.lane);
    }
    while (!resting.isEmpty() && resting.element().until() <= now) {
      turns.add(resting.remove().lane());
    }
    while (nextStart < now + 1 && !turns.isEmpty()) {
      Ticket ticket = takeTurn(turns.remove(), now);
      if (ticket != null) {
        nextStart = Math.max(nextStart, (double) (now - RATE_SLACK_MILLIS)) + millisBetweenStarts;
        return ticket;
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
  public void retry(Ticket ticket, int failedAttempts, long notBefore) {
    ticket.failedAttempts = failedAttempts;
    ticket.notBefore = notBefore;
    ticket.lane.running--;
    backingOff.add(ticket);
    schedule(ticket.lane);
  }

  /** Removes a running call, and lets the next of its order key through. */
  public void finish(Ticket ticket) {
    size--;
    bytes -= ticket.bytes;
    ticket.lane.running--;
    ticket.lane.members--;
    if (ticket.follower != null) {
      offer(ticket.follower);
    } else if (ticket.orderKey != null) {
      lastOfKey.remove(ticket.orderKey);
    }
    schedule(ticket.lane);
  }

  private @Nullable Ticket takeTurn(Lane lane, long now) {
    long free = lane.freeAt(now);
    if (free > now) {
      resting.add(new Rest(free, lane));
      return null;
    }
    lane.scheduled = false;
    if (lane.pauseStored) {
      lane.pauseStored = false;
      endedPauses.add(lane.key);
    }
    if (lane.members == 0) {
      lanes.remove(lane.key);
    }
    if (lane.ready.isEmpty() || lane.running >= lane.limits.concurrency()) {
      return null;
    }
    lane.running++;
    lane.lastStart = Lane.STARTING;
    Ticket ticket = lane.ready.removeFirst();
    if (!lane.ready.isEmpty()) {
      schedule(lane);
    }
    return ticket;
  }

  private Lane lane(String key) {
    return lanes.computeIfAbsent(key, unused -> new Lane(key, UNLIMITED));
  }

  private void offer(Ticket ticket) {
    if (ticket.notBefore > 0) {
      backingOff.add(ticket);
    } else {
      ticket.lane.ready.addLast(ticket);
      schedule(ticket.lane);
    }
  }

  private void schedule(Lane lane) {
    if (!lane.scheduled) {
      lane.scheduled = true;
      turns.add(lane);
    }
  }
}
