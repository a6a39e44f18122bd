package dev.penstock.pipe;

import java.time.Instant;

/**
 * Where a new set begins to read a topic. Once the set exists, it always goes on from where it
 * stopped.
 *
 * <pre>{@code
 * p.from("orders", Topic.existing("orders", ORDER).startingAt(StartPosition.latest()))
 * }</pre>
 */
public sealed interface StartPosition {
  /** Reads everything that the topic still holds. This is the default. */
  static StartPosition earliest() {
    return new Earliest();
  }

  /** Reads only the records that are written after the set is first deployed. */
  static StartPosition latest() {
    return new Latest();
  }

  /** Reads each partition from its first record whose timestamp is {@code time} or later. */
  static StartPosition at(Instant time) {
    return new At(time);
  }

  /** See {@link #earliest}. */
  record Earliest() implements StartPosition {}

  /** See {@link #latest}. */
  record Latest() implements StartPosition {}

  /** See {@link #at}. */
  record At(Instant time) implements StartPosition {}
}
