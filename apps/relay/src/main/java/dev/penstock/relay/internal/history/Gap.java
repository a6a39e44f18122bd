package dev.penstock.relay.internal.history;

import dev.penstock.relay.internal.channel.ChannelName;

/** Something after a reader's cursor that is no longer held. */
public sealed interface Gap {
  /** The reader missed messages of {@code channel}, which now starts at {@code nextSeq}. */
  record Trimmed(ChannelName channel, long nextSeq) implements Gap {}

  /** Channels have expired with messages after the cursor; their names went with them. */
  record Expired() implements Gap {}
}
