package dev.penstock.pipe;

import java.time.Duration;

/**
 * Limits for the calls that share a throttle key within a partition.
 *
 * @param concurrency calls at once
 * @param delay least time between their starts
 */
public record Throttle(int concurrency, Duration delay) {
  public Throttle {
    if (concurrency < 1 || delay.isNegative()) {
      throw new IllegalArgumentException(
          "A throttle needs a concurrency of 1 or more and a delay of 0 or more");
    }
  }
}
