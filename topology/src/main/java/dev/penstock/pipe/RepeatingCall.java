package dev.penstock.pipe;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A call that is made again and again for one stored value, such as the poll of a source. See
 * {@link Flow#repeat}.
 *
 * <pre>{@code
 * RepeatingCall<Mailbox, List<Mail>> poll = (mailbox, context) ->
 *     client.mailAfter(mailbox.cursor()).thenApply(mail -> {
 *       Repeat<Mailbox, List<Mail>> again = Repeat.after(ofSeconds(30));
 *       return mail.isEmpty() ? again : again.emitting(mail).storing(mailbox.past(mail));
 *     });
 * }</pre>
 */
@FunctionalInterface
public interface RepeatingCall<V, R> {
  /**
   * Starts one call, and must not block. If it fails or runs out of time, the call is made again
   * after the policy's back-off. It is never given up.
   */
  CompletionStage<Repeat<V, R>> call(V value, RepeatContext context) throws Exception;

  /**
   * Returns when the first call is due for a value that has just arrived. By default it is due at
   * once. This runs on the stream thread.
   *
   * @param lastCall when the last call for the value that this one replaces ended, if that is known
   */
  default Instant firstDue(V value, Instant now, Optional<Instant> lastCall) {
    return now;
  }

  /**
   * Returns whether the calls for this key are background work, which goes behind the other calls
   * of its throttle key. While others wait, it gets one turn in ten. It never takes more than half
   * of a throttle key's concurrency, or 32 calls at once in a partition, and it is never listed by
   * {@link CallSchedule#dueBefore}. This runs on the stream thread.
   */
  default boolean isBackground(String key) {
    return false;
  }
}
