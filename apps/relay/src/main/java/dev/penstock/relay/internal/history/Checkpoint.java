package dev.penstock.relay.internal.history;

import com.google.common.primitives.ImmutableLongArray;
import dev.penstock.relay.internal.channel.Cursor;

/**
 * Records how far the history has read the channel topics. It is stored in the same write as the
 * messages.
 *
 * @param offsets the next Kafka offset to read in each partition
 * @param head the position of the newest message in each partition
 * @param expired for each partition, the highest position of a message whose channel has expired
 * @param time when the checkpoint was written, in epoch milliseconds
 */
public record Checkpoint(ImmutableLongArray offsets, Cursor head, Cursor expired, long time) {
  static Checkpoint none(int partitions) {
    long[] zeros = new long[partitions];
    return new Checkpoint(ImmutableLongArray.copyOf(zeros), Cursor.of(zeros), Cursor.of(zeros), 0);
  }
}
