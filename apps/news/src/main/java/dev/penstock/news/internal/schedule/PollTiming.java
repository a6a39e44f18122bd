package dev.penstock.news.internal.schedule;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.penstock.schemas.news.PollSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * Decides when a feed is polled next. The feeds set uses it for the first poll of a standing order,
 * and the fetch set for the later ones.
 *
 * @param intervals the node's bounds, which a feed's own override
 * @param webSub whether hubs can reach this service
 * @param random gives jitter; all threads share it
 */
public record PollTiming(IntervalBounds intervals, boolean webSub, RandomGenerator random) {
  /** A publisher's hint is followed up to this many times the gap between its items. */
  private static final int GAPS_PER_HINT = 2;

  /**
   * Returns the wait after a successful poll.
   *
   * @param freshFor how long the server said that its answer stays fresh, in milliseconds
   */
  public Duration afterSuccess(PollSchedule feed, Instant time, long freshFor) {
    Duration quiet = Duration.between(feed.getLastItem(), time);
    long gap = feed.getPostingGap() > 0 ? feed.getPostingGap() : feed.getDatedGap();
    long hint = Math.max(feed.getTtl(), freshFor);
    if (gap > 0) {
      hint = Math.min(hint, GAPS_PER_HINT * Math.max(gap, quiet.toMillis()));
    }
    if (webSub && feed.getLeaseEnd() != null) {
      hint = Math.max(hint, Duration.between(time, feed.getLeaseEnd()).toMillis());
    }
    return PollInterval.afterSuccess(
        boundsOf(feed),
        Duration.ofMillis(feed.getPostingGap()),
        quiet,
        Duration.ofMillis(hint),
        random.nextDouble());
  }

  /** Returns the wait after {@code failures} failed polls in a row. */
  public Duration afterFailure(PollSchedule feed, int failures) {
    return PollInterval.afterFailure(boundsOf(feed), failures, random.nextDouble());
  }

  /**
   * Returns when an order's first poll is made.
   *
   * @param due the time that the feeds set chose. It may be from another clock, and takes no
   *     account of the polls that were not reported.
   */
  public Instant firstDue(PollSchedule feed, Instant due, Instant now, Optional<Instant> lastPoll) {
    long wait = requireNonNullElse(feed.getLongestWait(), boundsOf(feed).max().toMillis());
    Instant ordered = Comparators.min(due, now.plusMillis(wait));
    if (lastPoll.isEmpty()) {
      return ordered;
    }
    // An order with a shorter wait than the feed's bound, such as a refresh, is meant to have it.
    long rest = Math.min(wait, boundsOf(feed).min().toMillis());
    return Comparators.max(ordered, Comparators.min(lastPoll.get(), now).plusMillis(rest));
  }

  private IntervalBounds boundsOf(PollSchedule feed) {
    return intervals.withMillis(feed.getMinInterval(), feed.getMaxInterval());
  }
}
