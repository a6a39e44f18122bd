package dev.penstock.relay.internal.history;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.ChannelSelection;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.Stamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * What a reader needs from a {@link HistorySnapshot} to arrive at its head. Both iterators read the
 * disk as they go.
 *
 * <p>Every gap must be announced before any message: a message's cursor may lie past another
 * channel's loss, and a reader that resumed from it would never hear of that loss.
 *
 * @param from the reader's cursor before the first message
 * @param stamps the messages, oldest first
 */
public record Replay(Cursor from, Iterator<Gap> gaps, Iterator<Stamp> stamps) {
  /** How many messages a filter looks back over, for each channel or pattern. */
  private static final int FILTER_SCAN_LIMIT = 10_000;

  /** Replays everything selected that follows {@code cursor}, which the view has reached. */
  public static Replay after(Cursor cursor, HistorySnapshot snapshot, ChannelSelection selection) {
    List<Iterator<? extends Gap>> gaps = new ArrayList<>();
    List<Iterator<Stamp>> sources = new ArrayList<>();
    if (selection.patterns().isEmpty()) {
      for (StoredRange stored : named(snapshot, selection)) {
        Stamp first = snapshot.stamp(stored.channel(), stored.first());
        if (first.previous() > cursor.at(first.partition())) {
          gaps.add(List.of(new Gap.Trimmed(first.channel(), first.seq())).iterator());
        }
        sources.add(forwards(snapshot, stored.from(firstAfter(cursor, snapshot, stored))));
      }
    } else {
      for (int partition = 0; partition < cursor.size(); partition++) {
        long position = cursor.at(partition);
        if (position < snapshot.head().at(partition)) {
          gaps.add(
              trimGaps(
                  snapshot,
                  selected(snapshot.stampsAfter(partition, position), selection),
                  position));
          sources.add(selected(snapshot.stampsAfter(partition, position), selection));
        }
      }
    }
    if (mayHaveExpired(cursor, snapshot, selection)) {
      gaps.add(List.of(new Gap.Expired()).iterator());
    }
    return new Replay(
        cursor,
        Iterators.concat(gaps.iterator()),
        Iterators.mergeSorted(sources, Stamp.OLDEST_FIRST));
  }

  /**
   * Replays the newest {@code count} messages of each channel named, and the newest {@code count}
   * among the matches of each pattern.
   *
   * @param filter if present, only the messages that it accepts are counted; the caller drops the
   *     others
   */
  public static Replay last(
      int count,
      HistorySnapshot snapshot,
      ChannelSelection selection,
      Optional<Predicate<Message>> filter) {
    Map<ChannelName, StoredRange> chosen = new HashMap<>();
    int maxScanned = filter.isPresent() ? Math.max(count, FILTER_SCAN_LIMIT) : count;
    for (StoredRange stored : named(snapshot, selection)) {
      if (filter.isPresent()) {
        chooseNewest(count, maxScanned, snapshot, List.of(stored), filter, chosen);
      } else if (count > 0) {
        chosen.put(stored.channel(), stored.from(stored.last() - count + 1));
      }
    }
    for (Glob pattern : selection.patterns()) {
      List<StoredRange> newestChannels =
          Streams.stream(snapshot.channels(pattern, null))
              .filter(stored -> selection.contains(stored.channel()))
              .collect(
                  Comparators.greatest(
                      maxScanned, Comparator.comparing(StoredRange::newest, Stamp.OLDEST_FIRST)));
      chooseNewest(count, maxScanned, snapshot, newestChannels, filter, chosen);
    }
    Cursor from = snapshot.head();
    List<Iterator<Stamp>> sources = new ArrayList<>();
    for (StoredRange stored : chosen.values()) {
      Stamp first = snapshot.stamp(stored.channel(), stored.first());
      from =
          from.with(first.partition(), Math.min(from.at(first.partition()), first.position() - 1));
      sources.add(forwards(snapshot, stored));
    }
    return new Replay(
        from, Collections.emptyIterator(), Iterators.mergeSorted(sources, Stamp.OLDEST_FIRST));
  }

  /** Widens {@code chosen}, a tail of each channel, to take in the newest of {@code channels}. */
  private static void chooseNewest(
      int count,
      int maxScanned,
      HistorySnapshot snapshot,
      List<StoredRange> channels,
      Optional<Predicate<Message>> filter,
      Map<ChannelName, StoredRange> chosen) {
    Map<ChannelName, StoredRange> byName = new HashMap<>();
    channels.forEach(stored -> byName.put(stored.channel(), stored));
    Iterator<Stamp> newestFirst =
        Iterators.mergeSorted(
            channels.stream().map(stored -> backwards(snapshot, stored)).toList(),
            Stamp.OLDEST_FIRST.reversed());
    for (int seen = 0, found = 0;
        seen < maxScanned && found < count && newestFirst.hasNext();
        seen++) {
      Stamp stamp = newestFirst.next();
      if (filter.isEmpty() || filter.get().test(snapshot.message(stamp.channel(), stamp.seq()))) {
        found++;
        chosen.merge(
            stamp.channel(),
            Objects.requireNonNull(byName.get(stamp.channel())).from(stamp.seq()),
            (one, other) -> one.first() < other.first() ? one : other);
      }
    }
  }

  private static List<StoredRange> named(HistorySnapshot snapshot, ChannelSelection selection) {
    return selection.channels().stream()
        .filter(selection::contains)
        .flatMap(name -> snapshot.channel(name).stream())
        .toList();
  }

  private static Iterator<Stamp> selected(Iterator<Stamp> stamps, ChannelSelection selection) {
    return Iterators.filter(stamps, stamp -> selection.contains(stamp.channel()));
  }

  /** Finds the messages whose predecessor came after {@code position} and is gone. */
  private static Iterator<Gap> trimGaps(
      HistorySnapshot snapshot, Iterator<Stamp> stamps, long position) {
    return Iterators.transform(
        Iterators.filter(
            stamps,
            stamp ->
                stamp.previous() > position
                    && !snapshot.holds(stamp.partition(), stamp.previous())),
        stamp -> new Gap.Trimmed(stamp.channel(), stamp.seq()));
  }

  /** A named channel that was already there at the cursor, and still is, has not expired. */
  private static boolean mayHaveExpired(
      Cursor cursor, HistorySnapshot snapshot, ChannelSelection selection) {
    if (cursor.hasReached(snapshot.expired())) {
      return false;
    }
    List<StoredRange> named = named(snapshot, selection);
    return !selection.patterns().isEmpty()
        || named.size() < selection.channels().size()
        || named.stream().anyMatch(stored -> beganAfter(cursor, snapshot, stored));
  }

  private static boolean beganAfter(Cursor cursor, HistorySnapshot snapshot, StoredRange stored) {
    Stamp first = snapshot.stamp(stored.channel(), stored.first());
    long passed = cursor.at(first.partition());
    return passed < snapshot.expired().at(first.partition())
        && first.seq() == 1
        && first.position() > passed;
  }

  /** Returns the first {@code seq} that the cursor has not passed, by binary search. */
  private static long firstAfter(Cursor cursor, HistorySnapshot snapshot, StoredRange stored) {
    long passed = cursor.at(stored.newest().partition());
    long low = stored.first();
    long high = stored.last() + 1;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (snapshot.stamp(stored.channel(), middle).position() > passed) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static Iterator<Stamp> forwards(HistorySnapshot snapshot, StoredRange stored) {
    return Iterators.transform(
        LongStream.rangeClosed(stored.first(), stored.last()).iterator(),
        seq -> snapshot.stamp(stored.channel(), seq));
  }

  private static Iterator<Stamp> backwards(HistorySnapshot snapshot, StoredRange stored) {
    return Iterators.transform(
        LongStream.range(0, stored.count()).iterator(),
        back ->
            back == 0 ? stored.newest() : snapshot.stamp(stored.channel(), stored.last() - back));
  }
}
