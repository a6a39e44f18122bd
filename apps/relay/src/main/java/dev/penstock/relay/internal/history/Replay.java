package dev.penstock.relay.internal.history;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.Selection;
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
 * What a reader needs from a {@link View} to arrive at its head. Both iterators read the disk as
 * they go.
 *
 * <p>Every gap must be announced before any message: a message's cursor may lie past another
 * channel's loss, and a reader that resumed from it would never hear of that loss.
 *
 * @param from the reader's cursor before the first message
 * @param stamps the messages, oldest first
 */
public record Replay(Cursor from, Iterator<Gap> gaps, Iterator<Stamp> stamps) {
  /** How many messages a filter looks back over, for each channel or pattern. */
  private static final int LOOK_BACK = 10_000;

  /** Replays everything selected that follows {@code cursor}, which the view has reached. */
  public static Replay after(Cursor cursor, View view, Selection selection) {
    List<Iterator<? extends Gap>> gaps = new ArrayList<>();
    List<Iterator<Stamp>> sources = new ArrayList<>();
    if (selection.patterns().isEmpty()) {
      for (Held held : named(view, selection)) {
        Stamp first = view.stamp(held.channel(), held.first());
        if (first.previous() > cursor.at(first.lane())) {
          gaps.add(List.of(new Gap.Trimmed(first.channel(), first.seq())).iterator());
        }
        sources.add(forwards(view, held.from(firstAfter(cursor, view, held))));
      }
    } else {
      for (int lane = 0; lane < cursor.lanes(); lane++) {
        long position = cursor.at(lane);
        if (position < view.head().at(lane)) {
          gaps.add(losses(view, selected(view.laneAfter(lane, position), selection), position));
          sources.add(selected(view.laneAfter(lane, position), selection));
        }
      }
    }
    if (mayHaveExpired(cursor, view, selection)) {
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
      int count, View view, Selection selection, Optional<Predicate<Message>> filter) {
    Map<ChannelName, Held> chosen = new HashMap<>();
    int reach = filter.isPresent() ? Math.max(count, LOOK_BACK) : count;
    for (Held held : named(view, selection)) {
      if (filter.isPresent()) {
        chooseNewest(count, reach, view, List.of(held), filter, chosen);
      } else if (count > 0) {
        chosen.put(held.channel(), held.from(held.last() - count + 1));
      }
    }
    for (Glob pattern : selection.patterns()) {
      List<Held> freshest =
          Streams.stream(view.channels(pattern, null))
              .filter(held -> selection.contains(held.channel()))
              .collect(
                  Comparators.greatest(
                      reach, Comparator.comparing(Held::newest, Stamp.OLDEST_FIRST)));
      chooseNewest(count, reach, view, freshest, filter, chosen);
    }
    Cursor from = view.head();
    List<Iterator<Stamp>> sources = new ArrayList<>();
    for (Held held : chosen.values()) {
      Stamp first = view.stamp(held.channel(), held.first());
      from = from.with(first.lane(), Math.min(from.at(first.lane()), first.position() - 1));
      sources.add(forwards(view, held));
    }
    return new Replay(
        from, Collections.emptyIterator(), Iterators.mergeSorted(sources, Stamp.OLDEST_FIRST));
  }

  /** Widens {@code chosen}, a tail of each channel, to take in the newest of {@code channels}. */
  private static void chooseNewest(
      int count,
      int reach,
      View view,
      List<Held> channels,
      Optional<Predicate<Message>> filter,
      Map<ChannelName, Held> chosen) {
    Map<ChannelName, Held> byName = new HashMap<>();
    channels.forEach(held -> byName.put(held.channel(), held));
    Iterator<Stamp> newestFirst =
        Iterators.mergeSorted(
            channels.stream().map(held -> backwards(view, held)).toList(),
            Stamp.OLDEST_FIRST.reversed());
    for (int seen = 0, found = 0; seen < reach && found < count && newestFirst.hasNext(); seen++) {
      Stamp stamp = newestFirst.next();
      if (filter.isEmpty() || filter.get().test(view.message(stamp.channel(), stamp.seq()))) {
        found++;
        chosen.merge(
            stamp.channel(),
            Objects.requireNonNull(byName.get(stamp.channel())).from(stamp.seq()),
            (one, other) -> one.first() < other.first() ? one : other);
      }
    }
  }

  private static List<Held> named(View view, Selection selection) {
    return selection.channels().stream()
        .filter(selection::contains)
        .flatMap(name -> view.channel(name).stream())
        .toList();
  }

  private static Iterator<Stamp> selected(Iterator<Stamp> stamps, Selection selection) {
    return Iterators.filter(stamps, stamp -> selection.contains(stamp.channel()));
  }

  /** Finds the messages whose predecessor came after {@code position} and is gone. */
  private static Iterator<Gap> losses(View view, Iterator<Stamp> stamps, long position) {
    return Iterators.transform(
        Iterators.filter(
            stamps,
            stamp -> stamp.previous() > position && !view.holds(stamp.lane(), stamp.previous())),
        stamp -> new Gap.Trimmed(stamp.channel(), stamp.seq()));
  }

  /** A named channel that was already there at the cursor, and still is, has not expired. */
  private static boolean mayHaveExpired(Cursor cursor, View view, Selection selection) {
    if (cursor.hasReached(view.expired())) {
      return false;
    }
    List<Held> named = named(view, selection);
    return !selection.patterns().isEmpty()
        || named.size() < selection.channels().size()
        || named.stream().anyMatch(held -> beganAfter(cursor, view, held));
  }

  private static boolean beganAfter(Cursor cursor, View view, Held held) {
    Stamp first = view.stamp(held.channel(), held.first());
    long passed = cursor.at(first.lane());
    return passed < view.expired().at(first.lane())
        && first.seq() == 1
        && first.position() > passed;
  }

  /** Returns the first {@code seq} that the cursor has not passed, by binary search. */
  private static long firstAfter(Cursor cursor, View view, Held held) {
    long passed = cursor.at(held.newest().lane());
    long low = held.first();
    long high = held.last() + 1;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (view.stamp(held.channel(), middle).position() > passed) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static Iterator<Stamp> forwards(View view, Held held) {
    return Iterators.transform(
        LongStream.rangeClosed(held.first(), held.last()).iterator(),
        seq -> view.stamp(held.channel(), seq));
  }

  private static Iterator<Stamp> backwards(View view, Held held) {
    return Iterators.transform(
        LongStream.range(0, held.count()).iterator(),
        back -> back == 0 ? held.newest() : view.stamp(held.channel(), held.last() - back));
  }
}
