package dev.penstock.pipe.internal.calls;

import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The part of a pending call that is kept in memory. Its input stays in the store. Stream thread
 * only.
 */
public final class QueuedCall {
  final long sequence;
  final int bytes;
  final @Nullable Bytes orderKey;
  final ThrottleQueue throttleQueue;

  /** When the record came to the pipe, from which its wait for a batch counts. */
  long arrived;

  /** The largest batch that it may be in. This is halved each time that its whole batch fails. */
  int largestBatch;

  /**
   * Whether it is the first record of a running call, and so stands for that call in the counts.
   */
  boolean leadsCall;

  int failedAttempts;
  long notBefore;

  /**
   * The streak of failures that its last failure belongs to, or null if it has not failed on this
   * instance.
   */
  OutageDetector.@Nullable Streak streak;

  /**
   * Whether it has failed while other calls succeeded, which suggests a bad record and not an
   * outage.
   */
  boolean failsAmongSuccesses;

  /** Whether it is running to find out if a callee that is down has come back. */
  boolean probe;

  private boolean unreachable;

  /** The call with the same order key that waits for this one. */
  @Nullable QueuedCall follower;

  QueuedCall(long sequence, int bytes, @Nullable Bytes orderKey, ThrottleQueue throttleQueue) {
    this.sequence = sequence;
    this.bytes = bytes;
    this.orderKey = orderKey;
    this.throttleQueue = throttleQueue;
  }

  public long sequence() {
    return sequence;
  }

  /** Returns the size of its entry in the store. */
  public int bytes() {
    return bytes;
  }

  public String throttleKey() {
    return throttleQueue.key;
  }

  /** Notes whether its last attempt failed to connect. */
  void setUnreachable(boolean failedToConnect) {
    throttleQueue.unreachable += (failedToConnect ? 1 : 0) - (unreachable ? 1 : 0);
    unreachable = failedToConnect;
  }
}
