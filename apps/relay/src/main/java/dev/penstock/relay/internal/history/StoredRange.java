package dev.penstock.relay.internal.history;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Stamp;

/** The stored messages of one channel: every seq from {@code first} to that of {@code newest}. */
public record StoredRange(long first, Stamp newest) {
  public ChannelName channel() {
    return newest.channel();
  }

  public long last() {
    return newest.seq();
  }

  public long count() {
    return last() - first + 1;
  }

  /** Returns this range without the messages before {@code seq}. */
  public StoredRange from(long seq) {
    return new StoredRange(Math.max(first, seq), newest);
  }
}
