package dev.penstock.relay.internal.channel;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records how far a subscriber has read. For each of the {@link ChannelPartitions}, it holds the
 * {@linkplain Stamp#position position} of the last message that the subscriber has passed.
 * Instances are immutable.
 */
public final class Cursor {
  private final long[] positions;

  private Cursor(long[] positions) {
    this.positions = positions;
  }

  public static Cursor of(long... positions) {
    return new Cursor(positions.clone());
  }

  public int size() {
    return positions.length;
  }

  public long at(int partition) {
    return positions[partition];
  }

  public Cursor with(int partition, long position) {
    long[] moved = positions.clone();
    moved[partition] = position;
    return new Cursor(moved);
  }

  /** Returns this cursor moved to the message with the given stamp. */
  public Cursor past(Stamp stamp) {
    return with(stamp.partition(), stamp.position());
  }

  /** Says whether this cursor is at or beyond {@code other} in every partition. */
  public boolean hasReached(Cursor other) {
    return IntStream.range(0, size()).allMatch(partition -> at(partition) >= other.at(partition));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cursor cursor && Arrays.equals(positions, cursor.positions);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(positions);
  }

  @Override
  public String toString() {
    return Arrays.toString(positions);
  }
}
