package dev.penstock.relay.internal.history;

import dev.penstock.relay.internal.channel.ChannelName;

/** Tells a resuming subscriber that messages after its cursor are no longer stored. */
public sealed interface Gap {
  /** The subscriber missed messages of {@code channel}, whose oldest is now {@code nextSeq}. */
  record Trimmed(ChannelName channel, long nextSeq) implements Gap {}

  /** A channel with messages after the cursor has expired. Its name is no longer known. */
  record Expired() implements Gap {}
}
