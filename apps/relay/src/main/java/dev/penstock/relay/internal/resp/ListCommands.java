package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.RelayLimits;

/** The commands that read a channel's history as a Redis list, with the newest message first. */
final class ListCommands {
  private ListCommands() {}

  static void length(Session session, Request request) {
    ChannelName channel = session.auth().readableChannel(request.bytes(1));
    session.read(
        snapshot -> new Reply(2).integer(SeqRange.stored(snapshot, channel).count()).asPieces());
  }

  static void index(Session session, Request request) {
    ChannelName channel = session.auth().readableChannel(request.bytes(1));
    long index = request.integer(2);
    Reply reply = session.reply();
    session.read(
        snapshot -> {
          SeqRange stored = SeqRange.stored(snapshot, channel);
          long seq = seqAt(index, stored);
          return stored.within(seq, seq).count() == 0
              ? reply.nullBulk().asPieces()
              : reply.bulk(snapshot.message(channel, seq).data()).asPieces();
        });
  }

  static void range(Session session, Request request) {
    ChannelName channel = session.auth().readableChannel(request.bytes(1));
    long start = request.integer(2);
    long stop = request.integer(3);
    session.read(
        snapshot -> {
          SeqRange stored = SeqRange.stored(snapshot, channel);
          return stored
              .within(seqAt(stop, stored), seqAt(start, stored))
              .newestFirst(
                  Long.MAX_VALUE,
                  seq -> new Reply(2).bulk(snapshot.message(channel, seq).data()).bytes());
        });
  }

  /**
   * Converts a list index to a seq. Index 0 is the newest message and -1 is the oldest. The result
   * may lie outside the stored range.
   */
  private static long seqAt(long index, SeqRange stored) {
    return index >= 0
        ? stored.last() - Math.min(index, RelayLimits.HISTORY)
        : stored.first() + Math.min(-(index + 1), RelayLimits.HISTORY);
  }
}
