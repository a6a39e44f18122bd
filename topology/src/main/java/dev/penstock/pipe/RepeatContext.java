package dev.penstock.pipe;

import java.time.Instant;
import java.util.Optional;

/**
 * What a {@link RepeatingCall} knows of its schedule. Its {@link #idempotencyKey} stays the same
 * until an outcome is stored, and its {@link #attempt} counts the calls that have failed in a row.
 * Safe to use from any thread.
 *
 * <pre>{@code
 * RepeatingCall<Page, String> poll = (page, context) -> client.get(page.url(), context.note());
 * }</pre>
 */
public interface RepeatContext extends CallContext {
  /** Returns the wall-clock time, which the test kit controls. */
  Instant now();

  /** Returns when this call was due. */
  Instant due();

  /**
   * Returns when the previous call for this key ended. After the partition has moved, this may be
   * the end of an earlier call.
   */
  Optional<Instant> lastCall();

  /** Returns what the previous call left with {@link Repeat#noting}, unless that has been lost. */
  Optional<byte[]> note();

  /**
   * Lets another call with this call's throttle key start, although this one goes on. Use it once
   * the call is no longer a load on the callee.
   */
  void releaseThrottleKey();
}
