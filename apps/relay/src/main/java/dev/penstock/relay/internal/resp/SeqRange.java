package dev.penstock.relay.internal.resp;

import com.google.common.collect.Iterators;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.history.HistorySnapshot;
import java.util.Iterator;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** The seqs from {@code first} to {@code last} of one channel. The range may be empty. */
record SeqRange(long first, long last) {
  /**
   * Returns the range of a channel that the snapshot holds, which is empty for an unknown channel.
   */
  static SeqRange stored(HistorySnapshot snapshot, ChannelName channel) {
    return snapshot
        .channel(channel)
        .map(stored -> new SeqRange(stored.first(), stored.last()))
        .orElse(new SeqRange(1, 0));
  }

  long count() {
    return last < first ? 0 : last - first + 1;
  }

  SeqRange within(long from, long to) {
    return new SeqRange(Math.max(first, from), Math.min(last, to));
  }

  /** Returns the pieces of a RESP array that holds up to {@code limit} messages, oldest first. */
  Iterator<byte[]> oldestFirst(long limit, LongFunction<byte[]> element) {
    return array(Math.min(limit, count()), index -> element.apply(first + index));
  }

  /** Returns the pieces of a RESP array that holds up to {@code limit} messages, newest first. */
  Iterator<byte[]> newestFirst(long limit, LongFunction<byte[]> element) {
    return array(Math.min(limit, count()), index -> element.apply(last - index));
  }

  private static Iterator<byte[]> array(long size, LongFunction<byte[]> element) {
    return Iterators.concat(
        new Reply(2).array(size).asPieces(),
        Iterators.transform(LongStream.range(0, size).iterator(), element::apply));
  }
}
