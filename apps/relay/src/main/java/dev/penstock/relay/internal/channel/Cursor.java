package dev.penstock.relay.internal.channel;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How far a reader has come: the last position that it has passed in each lane. Immutable. */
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

  /** Returns the cursor of a reader that goes on to receive the message with this stamp. */
  public Cursor past(Stamp stamp) {
    return with(stamp.partition(), stamp.position());
  }

  /** Says whether this is behind {@code other} in no lane. */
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
