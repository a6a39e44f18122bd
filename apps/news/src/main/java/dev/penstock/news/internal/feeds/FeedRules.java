package dev.penstock.news.internal.feeds;

import dev.penstock.news.internal.schedule.IntervalBounds;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FetchedItem;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What holds for every feed that has no setting of its own.
 *
 * @param webSub whether hubs can reach this service
 * @param topics chooses a topic for an item of a feed that has none
 * @param random for jitter and the names of polls; used by all stream threads
 */
public record FeedRules(
    IntervalBounds intervals,
    int backfill,
    boolean webSub,
    Function<FetchedItem, String> topics,
    RandomGenerator random) {

  IntervalBounds intervalsOf(Feed feed) {
    return intervals.with(duration(feed.getMinInterval()), duration(feed.getMaxInterval()));
  }

  int backfillOf(Feed feed) {
    return Objects.requireNonNullElse(feed.getBackfill(), backfill);
  }

  String topicOf(Feed feed, FetchedItem item) {
    return feed.getTopic() != null ? feed.getTopic() : topics.apply(item);
  }

  /** Converts a bound of the interval as a feed stores it, in which null means that it is unset. */
  public static @Nullable Duration duration(@Nullable Long millis) {
    return millis == null ? null : Duration.ofMillis(millis);
  }
}
