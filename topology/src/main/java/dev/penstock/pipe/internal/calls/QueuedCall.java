package dev.penstock.pipe.internal.calls;

import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** What the heap knows of one pending call; its input is in the store. Stream thread only. */
public final class QueuedCall {
  final long sequence;
  final int bytes;
  final @Nullable Bytes orderKey;
  final ThrottleQueue throttle;
  int failedAttempts;
  long notBefore;

  /** The run of failures in which it last failed, or null if it has not failed here. */
  OutageDetector.@Nullable Streak streak;

  boolean failsAmongSuccesses;

  /** Whether it is running to find out if a callee that is down has come back. */
  boolean probe;

  private boolean unreachable;

  /** The call with the same order key that waits for this one. */
  @Nullable QueuedCall follower;

  QueuedCall(long sequence, int bytes, @Nullable Bytes orderKey, ThrottleQueue throttle) {
    this.sequence = sequence;
    this.bytes = bytes;
    this.orderKey = orderKey;
    this.throttle = throttle;
  }

  public long sequence() {
    return sequence;
  }

  public String throttleKey() {
    return throttle.key;
  }

  /** Notes whether its last attempt failed to connect. */
  void setUnreachable(boolean failedToConnect) {
    throttle.unreachable += (failedToConnect ? 1 : 0) - (unreachable ? 1 : 0);
    unreachable = failedToConnect;
  }
}
