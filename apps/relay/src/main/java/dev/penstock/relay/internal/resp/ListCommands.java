package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Limits;

/** A channel's history as a list, newest first. */
final class ListCommands {
  private ListCommands() {}

  static void length(Session session, Request request) {
    ChannelName channel = session.identity().readableChannel(request.bytes(1));
    session.read(view -> Span.only(new Reply(2).integer(Span.held(view, channel).count())));
  }

  static void index(Session session, Request request) {
    ChannelName channel = session.identity().readableChannel(request.bytes(1));
    long index = request.integer(2);
    Reply reply = session.reply();
    session.read(
        view -> {
          Span held = Span.held(view, channel);
          long seq = seqAt(index, held);
          return Span.only(
              held.within(seq, seq).count() == 0
                  ? reply.nullBulk()
                  : reply.bulk(view.message(channel, seq).data()));
        });
  }

  static void range(Session session, Request request) {
    ChannelName channel = session.identity().readableChannel(request.bytes(1));
    long start = request.integer(2);
    long stop = request.integer(3);
    session.read(
        view -> {
          Span held = Span.held(view, channel);
          return held.within(seqAt(stop, held), seqAt(start, held))
              .newestFirst(
                  Long.MAX_VALUE,
                  seq -> new Reply(2).bulk(view.message(channel, seq).data()).bytes());
        });
  }

  /** Index 0 is the newest message and -1 the oldest. The result may lie outside what is held. */
  private static long seqAt(long index, Span held) {
    return index >= 0
        ? held.last() - Math.min(index, Limits.HISTORY)
        : held.first() + Math.min(-(index + 1), Limits.HISTORY);
  }
}
