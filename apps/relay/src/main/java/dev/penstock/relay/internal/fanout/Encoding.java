package dev.penstock.relay.internal.fanout;

import io.netty.buffer.ByteBuf;

/**
 * Turns messages into the bytes of one protocol. Subscribers whose encodings are equal share one
 * buffer, so an implementation should be a record.
 */
public interface Encoding {
  /**
   * Writes the batch, and returns the number of deliveries written. A filter can make that fewer
   * than the batch's messages, and several matching Redis patterns can make it more.
   */
  int write(ChannelBatch batch, ByteBuf out);
}
