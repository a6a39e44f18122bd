package dev.penstock.pipe;

import java.time.Duration;

/**
 * Thrown by a call whose own record is to be tried again after a given time. Other keys go on,
 * which they would not after {@link RetryAfterException}. It counts as an attempt, and the wait
 * survives a crash.
 *
 * <pre>{@code
 * if (payment.isPending()) {
 *   throw new RetryLaterException("The payment is pending", ofMinutes(5));
 * }
 * }</pre>
 */
public final class RetryLaterException extends RuntimeException {
  private final Duration delay;

  /**
   * Asks for another attempt after {@code delay}.
   *
   * @param reason becomes the cause of the dead letter, if this was the last attempt
   */
  public RetryLaterException(String reason, Duration delay) {
    super(reason);
    this.delay = delay;
  }

  public Duration delay() {
    return delay;
  }
}
