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
 * The result of a poll.
 *
 * @param label the value of the {@code outcome} tag in the metrics
 * @param events the events to send to the feeds set, in order
 * @param pause how long the server asks that no request go to its domain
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
