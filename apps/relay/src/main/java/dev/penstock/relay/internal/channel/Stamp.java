package dev.penstock.relay.internal.channel;

import java.util.Comparator;

/**
 * Where the sequencer put a message.
 *
 * @param time epoch milliseconds, which never decrease along a lane
 * @param partition see {@link ChannelPartitions}
 * @param position counts the lane's messages from 1, with no holes
 * @param previous the position of the channel's previous message, or 0
 */
public record Stamp(
    ChannelName channel, long seq, long time, int partition, long position, long previous) {

  /** Orders the messages of all lanes by age, and agrees with the order of each lane. */
  public static final Comparator<Stamp> OLDEST_FIRST =
      Comparator.comparingLong(Stamp::time)
          .thenComparingInt(Stamp::partition)
          .thenComparingLong(Stamp::position);
}
