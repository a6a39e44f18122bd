package dev.penstock.relay.internal.fanout;

import io.netty.buffer.ByteBuf;

/** A way to put messages on the wire. Subscribers whose encodings are equal share the bytes. */
public interface Encoding {
  /** Writes the run, and returns how many deliveries that makes. */
  int write(ChannelBatch batch, ByteBuf out);
}
