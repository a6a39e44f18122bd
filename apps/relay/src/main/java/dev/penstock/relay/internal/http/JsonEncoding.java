package dev.penstock.relay.internal.http;

import dev.penstock.relay.internal.channel.Content;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Lanes;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.fanout.Encoding;
import dev.penstock.relay.internal.fanout.Run;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Messages as a subscriber over SSE or WebSocket gets them. */
record JsonEncoding(Framing framing, Filter filter, Lanes lanes) implements Encoding {
  @Override
  public int write(Run run, ByteBuf out) {
    int written = 0;
    for (int i = 0; i < run.messages().size(); i++) {
      Message message = run.messages().get(i);
      if (write(message, run.contents().get(i), run.before().past(message.stamp()), out)) {
        written++;
      }
    }
    return written;
  }

  /** Writes one message, and says whether the filter let it through. */
  boolean write(Message message, Content content, @Nullable Cursor cursor, ByteBuf out) {
    if (!filter.accepts(message.stamp().channel(), content)) {
      return false;
    }
    framing.message(
        fields -> Envelope.writeFields(message, content, filter, fields),
        cursor == null ? null : lanes.format(cursor),
        out);
    return true;
  }
}
