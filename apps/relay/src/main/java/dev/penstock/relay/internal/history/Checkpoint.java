package dev.penstock.relay.internal.history;

import com.google.common.primitives.ImmutableLongArray;
import dev.penstock.relay.internal.channel.Cursor;

/**
 * How far the history has followed the channel topics.
 *
 * @param offsets the next Kafka offset to read in each lane
 * @param head the newest position in each lane
 * @param expired the highest position in each lane that went with an expired channel
 * @param time when this was written, in epoch milliseconds
 */
public record Checkpoint(ImmutableLongArray offsets, Cursor head, Cursor expired, long time) {
  static Checkpoint none(int partitions) {
    long[] zeros = new long[partitions];
    return new Checkpoint(ImmutableLongArray.copyOf(zeros), Cursor.of(zeros), Cursor.of(zeros), 0);
  }
}
