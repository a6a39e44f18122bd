package dev.penstock.relay.internal.history;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Message;

/** What a record on a channel topic does to the history. */
public sealed interface HistoryChange {
  ChannelName channel();

  /** A channel has a new message, and keeps none before the {@code seq} {@code oldest}. */
  record Added(Message message, long oldest) implements HistoryChange {
    @Override
    public ChannelName channel() {
      return message.stamp().channel();
    }
  }

  /**
   * An idle channel is gone.
   *
   * @param head the lane's position at the time
   * @param expired the highest position in the lane that has gone this way
   */
  record Expired(ChannelName channel, int partition, long head, long expired)
      implements HistoryChange {}
}
