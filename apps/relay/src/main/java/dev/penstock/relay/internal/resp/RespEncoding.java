package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.fanout.ChannelBatch;
import dev.penstock.relay.internal.fanout.Encoding;
import dev.penstock.relay.internal.fanout.Match;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/**
 * Encodes messages as Redis does: one copy if the subscriber named the channel, and then one for
 * each of its patterns that match.
 */
record RespEncoding(int protocol, Match match) implements Encoding {
  @Override
  public int write(ChannelBatch batch, ByteBuf out) {
    byte[] channel = batch.channel().bytes();
    List<byte[]> heads = new ArrayList<>();
    if (match.named()) {
      heads.add(new Reply(protocol).push(3).bulk("message").bulk(channel).bytes());
    }
    for (Glob pattern : match.patterns()) {
      heads.add(
          new Reply(protocol).push(4).bulk("pmessage").bulk(pattern.bytes()).bulk(channel).bytes());
    }
    Reply data = new Reply(protocol, out);
    for (Message message : batch.messages()) {
      for (byte[] head : heads) {
        out.writeBytes(head);
        data.bulk(message.data());
      }
    }
    return heads.size() * batch.messages().size();
  }
}
