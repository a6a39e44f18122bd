package dev.penstock.relay.internal.http;

import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.CursorFormat;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.MessageContent;
import dev.penstock.relay.internal.fanout.ChannelBatch;
import dev.penstock.relay.internal.fanout.Encoding;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Encodes messages as JSON for SSE and WebSocket subscribers, leaving out what their filter
 * rejects.
 */
record JsonEncoding(Framing framing, MessageFilter filter, CursorFormat cursors)
    implements Encoding {
  @Override
  public int write(ChannelBatch batch, ByteBuf out) {
    int written = 0;
    for (int i = 0; i < batch.messages().size(); i++) {
      Message message = batch.messages().get(i);
      if (write(message, batch.contents().get(i), batch.before().past(message.stamp()), out)) {
        written++;
      }
    }
    return written;
  }

  /** Writes one message unless the filter rejects it, and says whether it was written. */
  boolean write(Message message, MessageContent content, @Nullable Cursor cursor, ByteBuf out) {
    if (!filter.accepts(message.stamp().channel(), content)) {
      return false;
    }
    framing.message(
        fields -> MessageJson.writeFields(message, content, filter, fields),
        cursor == null ? null : cursors.format(cursor),
        out);
    return true;
  }
}
