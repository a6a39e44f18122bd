package dev.penstock.news.internal.api;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.penstock.news.internal.http.WebUrl;
import dev.penstock.schemas.news.Feed;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The status of a feed, as the API reports it.
 *
 * @param problem why the feed is failing, overdue or gone
 * @param nextPoll when the feed is polled next, which is after any pause of its domain
 */
record FeedHealth(Status status, @Nullable String problem, @Nullable Instant nextPoll) {
  private static final Duration OVERDUE_AFTER = Duration.ofMinutes(1);

  enum Status {
    NEW,
    OK,
    FAILING,
    OVERDUE,
    PAUSED,
    GONE;

    @JsonValue
    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    static Status parse(String word) {
      return Arrays.stream(values())
          .filter(status -> status.word().equals(word))
          .findAny()
          .orElseThrow(
              () -> new IllegalArgumentException("use new, ok, failing, overdue, paused or gone"));
    }
  }

  /** Works out a feed's status. {@code pauses} maps each paused domain to the end of its pause. */
  static FeedHealth of(Feed feed, Map<String, Instant> pauses, Instant now) {
    Instant due = feed.getNextPoll();
    if (feed.getPaused() || due == null) {
      return feed.getGone()
          ? new FeedHealth(Status.GONE, feed.getLastError(), null)
          : new FeedHealth(feed.getPaused() ? Status.PAUSED : Status.NEW, null, null);
    }
    Instant pause = pauses.isEmpty() ? null : pauses.get(domain(feed));
    Instant next = pause != null && pause.isAfter(due) && pause.isAfter(now) ? pause : due;
    if (feed.getFailures() > 0) {
      return new FeedHealth(Status.FAILING, feed.getLastError(), next);
    }
    if (due.isBefore(now) && next.isAfter(now)) {
      Instant until = next.truncatedTo(ChronoUnit.SECONDS);
      return new FeedHealth(
          Status.OVERDUE, domain(feed) + " has asked to be left alone until " + until, next);
    }
    if (due.plus(OVERDUE_AFTER).isBefore(now)) {
      return new FeedHealth(Status.OVERDUE, whyLate(feed), next);
    }
    return new FeedHealth(feed.getLastPoll() == null ? Status.NEW : Status.OK, null, next);
  }

  private static String whyLate(Feed feed) {
    return feed.getGeneration() == 0
        ? "Penstock is behind with starting polls; see 'penstock status'"
        : "Queued behind other requests to " + domain(feed) + "; see --domain-delay";
  }

  private static String domain(Feed feed) {
    return WebUrl.parse(feed.getUrl()).domain();
  }
}
