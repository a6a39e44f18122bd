package dev.penstock.news.internal.feeds;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Comparators;
import dev.penstock.news.internal.schedule.PollNotes;
import dev.penstock.pipe.CallSchedule;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.PollNote;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * What the fetch set knows of some feeds just now. A poll that finds nothing new is not stored, so
 * a feed's record alone does not say when it was last polled.
 *
 * @param calls the fetch set's repeating calls, by their keys
 */
public record LivePolls(Map<String, CallSchedule.Entry> calls) {

  private static final Duration ORDER_TRAVEL = Duration.ofSeconds(2);

  public static CompletableFuture<LivePolls> of(Collection<Feed> feeds, CallSchedule schedule) {
    List<String> keys =
        feeds.stream()
            .filter(feed -> feed.getOrderUrl() != null)
            .flatMap(feed -> Stream.of(feed.getId(), Exchanges.singlePollKey(feed.getId())))
            .toList();
    return keys.isEmpty()
        ? completedFuture(new LivePolls(Map.of()))
        : schedule.find(keys).thenApply(LivePolls::new);
  }

  /** Returns the feed whose poll has this key, unless the key is that of a request to a hub. */
  public static Optional<String> feedOf(String key) {
    String feed = key.replaceFirst("/.*", "");
    return key.equals(feed) || key.equals(Exchanges.singlePollKey(feed))
        ? Optional.of(feed)
        : Optional.empty();
  }

  /** Returns the feed's next poll, which may be one that was redirected to another domain. */
  public Optional<CallSchedule.Entry> pollOf(Feed feed) {
    return Optional.ofNullable(
        calls.getOrDefault(Exchanges.singlePollKey(feed.getId()), calls.get(feed.getId())));
  }

  /** Returns a copy of a feed's record, with the polls that were not reported. */
  public Feed update(Feed stored, Instant now) {
    CallSchedule.Entry order = calls.get(stored.getId());
    if (order == null || stored.getNextPoll() == null) {
      return stored;
    }
    Feed feed = Feed.newBuilder(stored).build();
    PollNote note = PollNotes.read(order.note());
    boolean storedByFastClock = stored.getLastPoll() != null && stored.getLastPoll().isAfter(now);
    // The outcome of a poll that has been reported is shown only once it has been applied.
    Optional<Instant> lastPoll =
        note.getAwaitingOrder() ? Optional.ofNullable(note.getPreviousPoll()) : order.lastCall();
    lastPoll
        .filter(time -> storedByFastClock || isUnreported(time, stored))
        .ifPresent(
            time -> {
              feed.setLastPoll(time);
              feed.setFailures(Math.max(stored.getFailures(), note.getFailures()));
              if (stored.getFailures() == 0) {
                feed.setLastSuccess(time);
              }
            });
    // An order that has only just come due may still be on its way, and the call is then that of
    // the order before.
    boolean arrived =
        storedByFastClock
            || stored.getNextPoll().plus(ORDER_TRAVEL).isBefore(now)
            || order.lastCall().filter(time -> !time.isBefore(stored.getNextPoll())).isPresent();
    if (!stored.getReportWanted() && arrived) {
      feed.setNextPoll(
          note.getAwaitingOrder() ? order.lastCall().orElse(order.due()) : order.due());
    } else if (!stored.getReportWanted()
        && stored.getMinInterval() != null
        && feed.getLastPoll() != null) {
      // A bound that has just been raised counts from the last poll, also if that was not reported.
      feed.setNextPoll(
          Comparators.max(
              stored.getNextPoll(), feed.getLastPoll().plusMillis(stored.getMinInterval())));
    }
    return feed;
  }

  /** Returns whether a poll that ended at this time is a later one than the feed's record has. */
  private static boolean isUnreported(Instant ended, Feed stored) {
    // The record has the time of the response, which is a little before the end of its poll.
    return stored.getLastPoll() != null
        && (!ended.isBefore(stored.getNextPoll())
            || ended.isAfter(stored.getLastPoll().plusSeconds(1)));
  }
}
