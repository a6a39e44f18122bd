package dev.penstock.relay.internal.channel;

import java.util.Comparator;

/**
 * The place that the sequencer gave a message, in its channel and in its partition.
 *
 * @param seq counts the channel's messages from 1
 * @param time when it was numbered, in epoch milliseconds. It never decreases within a partition.
 * @param partition the partition's number in {@link ChannelPartitions}
 * @param position counts the partition's messages from 1. Unlike a Kafka offset, it skips no
 *     number.
 * @param previous the position of the channel's previous message, or 0 if there is none
 */
public record Stamp(
    ChannelName channel, long seq, long time, int partition, long position, long previous) {

  /** Orders messages by time. Messages of one partition keep the order that they have in Kafka. */
  public static final Comparator<Stamp> OLDEST_FIRST =
      Comparator.comparingLong(Stamp::time)
          .thenComparingInt(Stamp::partition)
          .thenComparingLong(Stamp::position);
}
