package dev.penstock.news.internal.fetch;

import dev.penstock.news.internal.http.Fault;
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
public record Outcome(String label, List<FeedEvent> events, Duration pause) {
  static final String CHANGED = "changed";
  static final String UNCHANGED = "unchanged";
  static final String NOT_MODIFIED = "not_modified";
  static final String REDIRECTED = "redirected";

  static String label(Fault.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  static Outcome of(String label, Object event) {
    return new Outcome(label, List.of(new FeedEvent(event)), Duration.ZERO);
  }

  static Outcome failed(Poll poll, Fault fault, Duration pause, Instant time) {
    PollFailure failure =
        new PollFailure(
            poll.getGeneration(),
            time,
            fault.getMessage(),
            fault.kind() == Fault.Kind.GONE,
            pause.toMillis(),
            WebUrl.parse(poll.getUrl()).domain());
    return new Outcome(label(fault.kind()), List.of(new FeedEvent(failure)), pause);
  }
}
