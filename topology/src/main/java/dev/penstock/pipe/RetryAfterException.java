package dev.penstock.pipe;

import java.time.Duration;

/**
 * Thrown by a call that was told to come back later. It does not count as an attempt. It pauses the
 * call's throttle key; in a pipe without throttle keys it pauses the partition.
 *
 * <pre>{@code
 * if (response.statusCode() == 429) {
 *   throw new RetryAfterException(ofSeconds(response.headers().firstValueAsLong("Retry-After").orElse(1)));
 * }
 * }</pre>
 */
public final class RetryAfterException extends RuntimeException {
  private final Duration delay;

  public RetryAfterException(Duration delay) {
    super("Retry after " + delay, null, false, false);
    this.delay = delay;
  }

  public Duration delay() {
    return delay;
  }
}
