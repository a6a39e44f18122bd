package dev.penstock.relay.internal.http;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.penstock.node.Call;
import dev.penstock.node.Caller;
import dev.penstock.node.Problem;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.ChannelPartitions;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.RelayLimits;
import dev.penstock.relay.internal.channel.Scope;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a reader asks for, in a URL or a frame. Whatever is wrong with it is thrown as a {@link
 * Problem}.
 *
 * @param last how many old messages it wants, unless it has a cursor
 */
record Subscription(
    Set<ChannelName> channels, Set<Glob> patterns, int last, Optional<Cursor> cursor) {

  /** Each pattern may cost a scan of the channels' names. */
  private static final int MOST_PATTERNS = 1000;

  static Subscription inUrl(Call call, ChannelPartitions partitions) {
    Optional<String> cursor =
        Optional.ofNullable(call.context().request().getHeader("Last-Event-ID"))
            .filter(given -> !given.isBlank())
            .or(() -> call.query("cursor"));
    return of(
        call.context().queryParam("channel"),
        call.context().queryParam("pattern"),
        call.query("last", Subscription::count).orElse(0),
        cursor,
        partitions);
  }

  static Subscription of(
      List<String> channels,
      List<String> patterns,
      int last,
      Optional<String> cursor,
      ChannelPartitions partitions) {
    if (patterns.size() > MOST_PATTERNS) {
      throw tooMany("One request has at most " + MOST_PATTERNS + " patterns.");
    }
    return new Subscription(
        channels.stream().map(Subscription::channel).collect(toUnmodifiableSet()),
        patterns.stream().map(Subscription::pattern).collect(toUnmodifiableSet()),
        last,
        cursor.filter(text -> !text.isBlank()).map(text -> cursor(text.strip(), partitions)));
  }

  /** Reads a number of messages; more than a channel can keep means all. */
  static int count(String text) {
    if (!text.matches("[0-9]{1,18}")) {
      throw new IllegalArgumentException("'" + text + "' is not a number of messages");
    }
    return (int) Math.min(Long.parseLong(text), RelayLimits.HISTORY);
  }

  static ChannelName channel(String text) {
    ChannelName name = ChannelName.of(text);
    checkLength(name.bytes());
    return name;
  }

  static Glob pattern(String text) {
    Glob pattern = Glob.of(text);
    checkLength(pattern.bytes());
    return pattern;
  }

  int size() {
    return channels.size() + patterns.size();
  }

  /**
   * Refuses a channel outside the caller's scope, and a pattern that plainly matches none in it.
   */
  void checkReadableBy(Caller caller) {
    Scope scope = Scope.of(caller.subscribe());
    for (ChannelName channel : channels) {
      if (!scope.contains(channel)) {
        throw caller.mayNot("read the channel " + channel);
      }
    }
    for (Glob pattern : patterns) {
      if (!scope.mayOverlap(pattern)) {
        throw caller.mayNot("read the channels " + pattern);
      }
    }
  }

  /** Refuses a connection that would have {@code total} channels and patterns, if that is over. */
  static void checkTotal(long total, int limit) {
    if (total > limit) {
      throw tooMany("A connection has at most " + limit + " channels and patterns.");
    }
  }

  private static Problem tooMany(String detail) {
    return new Problem(400, "too-many-subscriptions", detail);
  }

  private static void checkLength(byte[] name) {
    if (name.length == 0) {
      throw Problem.badRequest("A channel name or pattern is empty.");
    }
    if (name.length > RelayLimits.NAME_BYTES) {
      throw RelayLimits.nameTooLong();
    }
  }

  private static Cursor cursor(String text, ChannelPartitions partitions) {
    try {
      return partitions.parse(text);
    } catch (IllegalArgumentException e) {
      throw new Problem(
          400,
          "bad-cursor",
          "The cursor cannot be used: " + e.getMessage() + ". Subscribe again without it.");
    }
  }
}
