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

/** Works out which stored messages of the selected channels a new subscriber is sent first. */
public record ReplayPlanner(HistorySnapshot snapshot, ChannelSelection selection) {
  /**
   * With a filter, at least this many messages of each channel or pattern are searched for matches.
   */
  private static final int FILTER_SCAN_LIMIT = 10_000;

  private static final Comparator<StoredRange> BY_NEWEST_MESSAGE =
      Comparator.comparing(StoredRange::newest, Stamp.OLDEST_FIRST);

  /** Replays every selected message after the cursor. The snapshot must have reached the cursor. */
  public Replay after(Cursor cursor) {
    List<Iterator<? extends Gap>> gaps = new ArrayList<>();
    List<Iterator<Stamp>> sources = new ArrayList<>();
    if (selection.patterns().isEmpty()) {
      for (StoredRange stored : named()) {
        Stamp first = snapshot.stamp(stored.channel(), stored.first());
        if (first.previous() > cursor.at(first.partition())) {
          gaps.add(List.of(new Gap.Trimmed(first.channel(), first.seq())).iterator());
        }
        sources.add(forwards(stored.from(firstAfter(cursor, stored))));
      }
    } else {
      for (int partition = 0; partition < cursor.size(); partition++) {
        long position = cursor.at(partition);
        if (position < snapshot.head().at(partition)) {
          gaps.add(trimGaps(partition, position));
          sources.add(selectedAfter(partition, position));
        }
      }
    }
    if (mayHaveExpired(cursor)) {
      gaps.add(List.of(new Gap.Expired()).iterator());
    }
    return new Replay(
        cursor,
        Iterators.concat(gaps.iterator()),
        Iterators.mergeSorted(sources, Stamp.OLDEST_FIRST));
  }

  /**
   * Replays the newest {@code count} messages of each named channel, and for each pattern the
   * newest {@code count} among all the channels that it matches.
   *
   * @param filter if present, only messages that it accepts count towards {@code count}. The replay
   *     still includes rejected messages between them, which the caller must drop.
   */
  public Replay last(int count, Optional<Predicate<Message>> filter) {
    Map<ChannelName, StoredRange> chosen = new HashMap<>();

    for (StoredRange stored : named()) {
      if (filter.isPresent()) {
        chooseNewest(count, List.of(stored), filter, chosen);
      } else if (count > 0) {
        chosen.put(stored.channel(), stored.from(stored.last() - count + 1));
      }
    }
    for (Glob pattern : selection.patterns()) {
      List<StoredRange> newestChannels =
          Streams.stream(snapshot.channels(pattern, null))
              .filter(stored -> selection.contains(stored.channel()))
              .collect(Comparators.greatest(scanLimit(count, filter), BY_NEWEST_MESSAGE));
      chooseNewest(count, newestChannels, filter, chosen);
    }
    Cursor from = snapshot.head();
    List<Iterator<Stamp>> sources = new ArrayList<>();
    for (StoredRange stored : chosen.values()) {
      Stamp first = snapshot.stamp(stored.channel(), stored.first());
      from =
          from.with(first.partition(), Math.min(from.at(first.partition()), first.position() - 1));
      sources.add(forwards(stored));
    }
    return new Replay(
        from, Collections.emptyIterator(), Iterators.mergeSorted(sources, Stamp.OLDEST_FIRST));
  }

  /**
   * Finds the newest {@code count} messages among these channels, and extends each channel's range
   * in {@code chosen} back far enough to include them.
   */
  private void chooseNewest(
      int count,
      List<StoredRange> channels,
      Optional<Predicate<Message>> filter,
      Map<ChannelName, StoredRange> chosen) {
    Map<ChannelName, StoredRange> byName = new HashMap<>();
    channels.forEach(stored -> byName.put(stored.channel(), stored));
    Iterator<Stamp> newestFirst =
        Iterators.mergeSorted(
            channels.stream().map(stored -> backwards(stored)).toList(),
            Stamp.OLDEST_FIRST.reversed());
    int limit = scanLimit(count, filter);
    for (int seen = 0, found = 0; seen < limit && found < count && newestFirst.hasNext(); seen++) {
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

  private static int scanLimit(int count, Optional<Predicate<Message>> filter) {
    return filter.isPresent() ? Math.max(count, FILTER_SCAN_LIMIT) : count;
  }

  private List<StoredRange> named() {
    return selection.channels().stream()
        .filter(selection::contains)
        .flatMap(name -> snapshot.channel(name).stream())
        .toList();
  }

  private Iterator<Stamp> selectedAfter(int partition, long position) {
    return Iterators.filter(
        snapshot.stampsAfter(partition, position), stamp -> selection.contains(stamp.channel()));
  }

  /**
   * Returns a gap for each channel whose oldest stored message follows a trimmed message that the
   * subscriber, at {@code position}, has not received.
   */
  private Iterator<Gap> trimGaps(int partition, long position) {
    return Iterators.transform(
        Iterators.filter(
            selectedAfter(partition, position),
            stamp -> stamp.previous() > position && !snapshot.holds(partition, stamp.previous())),
        stamp -> new Gap.Trimmed(stamp.channel(), stamp.seq()));
  }

  /**
   * Says whether a selected channel may have expired with messages after the cursor. Expired names
   * are not kept, so this can be ruled out only if nothing has expired since the cursor, or if
   * every channel was asked for by name and has existed since before it.
   */
  private boolean mayHaveExpired(Cursor cursor) {
    if (cursor.hasReached(snapshot.expired())) {
      return false;
    }
    List<StoredRange> named = named();
    return !selection.patterns().isEmpty()
        || named.size() < selection.channels().size()
        || named.stream().anyMatch(stored -> beganAfter(cursor, stored));
  }

  private boolean beganAfter(Cursor cursor, StoredRange stored) {
    Stamp first = snapshot.stamp(stored.channel(), stored.first());
    long passed = cursor.at(first.partition());
    return passed < snapshot.expired().at(first.partition())
        && first.seq() == 1
        && first.position() > passed;
  }

  /** Returns the channel's first seq after the cursor, found by binary search. */
  private long firstAfter(Cursor cursor, StoredRange stored) {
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

  private Iterator<Stamp> forwards(StoredRange stored) {
    return Iterators.transform(
        LongStream.rangeClosed(stored.first(), stored.last()).iterator(),
        seq -> snapshot.stamp(stored.channel(), seq));
  }

  private Iterator<Stamp> backwards(StoredRange stored) {
    return Iterators.transform(
        LongStream.range(0, stored.count()).iterator(),
        back ->
            back == 0 ? stored.newest() : snapshot.stamp(stored.channel(), stored.last() - back));
  }
}
