package dev.penstock.news.internal.fetch;

import dev.penstock.news.internal.http.FetchException;
import dev.penstock.news.internal.http.WebUrl;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.Poll;
import dev.penstock.schemas.news.PollFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * What came of a poll.
 *
 * @param label one of a few words, for metrics
 * @param events what the feeds set is told, in order
 * @param pause how long the server wants its whole domain left alone
 */
public record PollOutcome(String label, List<FeedEvent> events, Duration pause) {
  static final String CHANGED = "changed";
  static final String UNCHANGED = "unchanged";
  static final String NOT_MODIFIED = "not_modified";
  static final String REDIRECTED = "redirected";

  static String label(FetchException.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  static PollOutcome of(String label, Object event) {
    return new PollOutcome(label, List.of(new FeedEvent(event)), Duration.ZERO);
  }

  static PollOutcome failed(Poll poll, FetchException error, Duration pause, Instant time) {
    PollFailure failure =
        new PollFailure(
            poll.getGeneration(),
            time,
            error.getMessage(),
            error.kind() == FetchException.Kind.GONE,
            pause.toMillis(),
            WebUrl.parse(poll.getUrl()).domain());
    return new PollOutcome(label(error.kind()), List.of(new FeedEvent(failure)), pause);
  }
}
