package dev.penstock.news.internal.api;

import dev.penstock.news.internal.feeds.FeedDirectory;
import dev.penstock.news.internal.feeds.LivePolls;
import dev.penstock.pipe.CallSchedule;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The feeds whose polls are late, for the filter by status. Their records do not show it, so the
 * fetch set is asked.
 *
 * @param warning says why the ids may not be all
 */
record OverdueFeeds(Set<String> ids, @Nullable String warning) {
  static final OverdueFeeds NONE = new OverdueFeeds(Set.of(), null);

  private static final int MOST = 50_000;

  static CompletableFuture<OverdueFeeds> find(FeedDirectory feeds, Instant now) {
    Instant late = now.minus(FeedHealth.OVERDUE_AFTER);
    return feeds
        .pauses()
        .thenCompose(
            pauses ->
                feeds
                    .pollsDueBefore(pauses.isEmpty() ? late : now, MOST)
                    .thenApply(polls -> of(polls, late, pauses.keySet())))
        .exceptionally(
            unavailable ->
                new OverdueFeeds(
                    Set.of(),
                    "A node that polls does not answer, so no feed is counted as overdue."));
  }

  private static OverdueFeeds of(
      List<CallSchedule.Entry> due, Instant late, Set<String> pausedDomains) {
    Set<String> ids =
        due.stream()
            .filter(
                poll ->
                    poll.due().isBefore(late)
                        || poll.throttleKey().filter(pausedDomains::contains).isPresent())
            .flatMap(poll -> LivePolls.feedOf(poll.key()).stream())
            .collect(Collectors.toSet());
    return new OverdueFeeds(
        ids,
        due.size() < MOST
            ? null
            : "Only the "
                + MOST
                + " polls that are latest are counted as overdue. There may be more.");
  }
}
