package dev.penstock.pipe.internal.repeat;

import dev.penstock.pipe.CallSchedule;
import java.time.Instant;
import java.util.Optional;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What is kept in memory of one repeating call. There may be millions, so its value stays in the
 * store until it is due. Only the stream thread changes it, apart from its state.
 */
public final class ScheduledCall {
  public final Bytes key;

  /** When the next call is due. It does not change while the call is in the queue of due times. */
  public volatile long due;

  /** When the last call ended, or 0 if that is not known. */
  public volatile long lastCall;

  /** Whether the store says that a call is owed, which a restore would then make at once. */
  public boolean owed;

  /** Whether the call goes behind the others of its throttle key. Its schedule sets this. */
  boolean background;

  /** How many calls have failed in a row. */
  public int failures;

  public volatile @Nullable String problem;

  volatile CallSchedule.State state = CallSchedule.State.SCHEDULED;
  volatile @Nullable String throttleKey;
  volatile byte @Nullable [] note;

  /** The place in its schedule's list, or -1 once it has been replaced or removed. */
  volatile int index = -1;

  public ScheduledCall(byte[] key, long due, long lastCall, boolean owed) {
    this.key = Bytes.wrap(key);
    this.due = due;
    this.lastCall = lastCall;
    this.owed = owed;
  }

  /** Returns when the last call ended, if that is known. */
  public Optional<Instant> lastCallEnd() {
    long end = lastCall;
    return end == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(end));
  }

  /** Returns whether this has been neither replaced nor removed. */
  public boolean isCurrent() {
    return index >= 0;
  }
}
