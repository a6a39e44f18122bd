package dev.penstock.relay.internal.history;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Stamp;

/** What a channel holds: every {@code seq} from {@code first} to that of {@code newest}. */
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

  /** Returns the part that starts at {@code seq}, or all if that is older than what is held. */
  public StoredRange from(long seq) {
    return new StoredRange(Math.max(first, seq), newest);
  }
}
