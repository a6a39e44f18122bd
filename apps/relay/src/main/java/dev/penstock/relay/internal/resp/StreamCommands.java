package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.history.HistorySnapshot;
import java.util.function.LongFunction;

/**
 * The commands that read a channel's history as a Redis stream. Each entry has one field, {@code
 * data}.
 */
final class StreamCommands {

  private StreamCommands() {}

  static LongFunction<byte[]> entries(HistorySnapshot snapshot, ChannelName channel) {
    return seq -> {
      Reply entry = new Reply(2).array(2).bulk(seq + "-0");
      return entry.array(2).bulk("data").bulk(snapshot.message(channel, seq).data()).bytes();
    };
  }

  /** Answers {@code XRANGE} and {@code XREVRANGE}. The second takes its two bounds end first. */
  static void range(Session session, Request request) {
    boolean reversed = request.keyword(0).equals("xrevrange");
    ChannelName channel = session.auth().readableChannel(request.bytes(1));
    long from = StreamId.start(request.text(reversed ? 3 : 2));
    long to = StreamId.end(request.text(reversed ? 2 : 3));
    long limit = limit(request);
    Reply reply = session.reply();
    session.read(
        snapshot -> {
          SeqRange stored = SeqRange.stored(snapshot, channel);
          if (limit == 0 && stored.count() > 0) {
            return reply.nullArray().asPieces();
          }
          return reversed
              ? stored.within(from, to).newestFirst(limit, entries(snapshot, channel))
              : stored.within(from, to).oldestFirst(limit, entries(snapshot, channel));
        });
  }

  private static long limit(Request request) {
    long limit = Long.MAX_VALUE;
    for (int at = 4; at < request.size(); at += 2) {
      if (!request.keyword(at).equals("count") || at + 1 == request.size()) {
        throw RespError.syntax();
      }
      limit = Math.max(0, request.integer(at + 1));
    }
    return limit;
  }
}
