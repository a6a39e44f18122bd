package dev.penstock.pipe;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The live schedule of a {@link Flow#repeat} pipe, readable from any instance. Every partition is
 * asked, and a future fails with {@link UnavailableException} if one cannot answer.
 *
 * <pre>{@code
 * Instant next = host.schedule("poll").find(List.of("inbox-7")).join().get("inbox-7").due();
 * }</pre>
 */
public interface CallSchedule {
  /** Returns the calls of those of the keys that have one. */
  CompletableFuture<Map<String, Entry>> find(Collection<String> keys);

  /**
   * Returns up to {@code limit} calls that were due before a time and have not ended, oldest first.
   */
  CompletableFuture<List<Entry>> dueBefore(Instant time, int limit);

  /** What a call is waiting for. */
  enum State {
    /** It waits for its time. If that has passed, it waits for the limits of the whole pipe. */
    SCHEDULED,
    /** It is due, and waits for the limits or the pause of its throttle key. */
    THROTTLED,
    RUNNING
  }

  /**
   * One key's repeating call.
   *
   * @param lastCall as in {@link RepeatContext#lastCall}
   * @param throttleKey is known from when the call is due until it ends
   * @param note as in {@link RepeatContext#note}
   * @param problem why the last call failed, if it did
   */
  record Entry(
      String key,
      State state,
      Instant due,
      Optional<Instant> lastCall,
      Optional<String> throttleKey,
      Optional<byte[]> note,
      Optional<String> problem) {}
}
