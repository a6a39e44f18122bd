package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.fanout.Encoding;
import dev.penstock.relay.internal.fanout.Match;
import dev.penstock.relay.internal.fanout.Run;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/** Messages as Redis sends them: one for the channel, and then one for each pattern. */
record Pushes(int protocol, Match match) implements Encoding {
  @Override
  public int write(Run run, ByteBuf out) {
    byte[] channel = run.channel().bytes();
    List<byte[]> heads = new ArrayList<>();
    if (match.named()) {
      heads.add(new Reply(protocol).push(3).bulk("message").bulk(channel).bytes());
    }
    for (Glob pattern : match.patterns()) {
      heads.add(
          new Reply(protocol).push(4).bulk("pmessage").bulk(pattern.bytes()).bulk(channel).bytes());
    }
    Reply data = new Reply(protocol, out);
    for (Message message : run.messages()) {
      for (byte[] head : heads) {
        out.writeBytes(head);
        data.bulk(message.data());
      }
    }
    return heads.size() * run.messages().size();
  }
}
