package dev.penstock.pipe;

import java.time.Duration;

/**
 * Limits for the calls that share a throttle key within a partition.
 *
 * <pre>{@code
 * CallPolicy.<Order>unordered(ofSeconds(5)).throttledBy(Order::shop, shop -> new Throttle(2, ofMillis(500)));
 * }</pre>
 *
 * @param concurrency how many of these calls may run at once
 * @param delay the least time between the starts of two of them
 */
public record Throttle(int concurrency, Duration delay) {
  public Throttle {
    if (concurrency < 1 || delay.isNegative()) {
      throw new IllegalArgumentException(
          "A throttle needs a concurrency of 1 or more and a delay of 0 or more");
    }
  }
}
