package dev.penstock.pipe;

import java.time.Duration;

/**
 * How many records {@link Flow#ioBatch} puts into one call, and how long it waits for them.
 *
 * <pre>{@code
 * orders.ioBatch("price", policy, Batch.of(50, ofMillis(100)), pricing)
 * }</pre>
 *
 * @param size the most records in one call
 * @param longestWait how long after its arrival a record waits for its batch to fill
 */
public record Batch(int size, Duration longestWait) {
  public Batch {
    if (size < 1 || longestWait.isNegative()) {
      throw new IllegalArgumentException(
          "A batch needs a size of 1 or more and a wait of 0 or more");
    }
  }

  public static Batch of(int size, Duration longestWait) {
    return new Batch(size, longestWait);
  }
}
