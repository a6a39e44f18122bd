package dev.penstock.news.internal.index;

import dev.penstock.news.internal.index.Matches.Match;
import dev.penstock.schemas.news.Feed;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the feeds of all partitions. It is full unless it is the last.
 *
 * @param next the cursor of the next page, or null if this is the last
 * @param total how many feeds pass the filter, on all pages together
 */
public record FeedPage(List<Feed> feeds, @Nullable String next, long total) {

  /** Merges the answers of the partitions. */
  public static FeedPage of(FeedQuery query, List<Matches> partitions) {
    List<Match> all =
        partitions.stream()
            .flatMap(matches -> matches.first().stream())
            .sorted(Comparator.comparing(Match::position, query.order().positions()))
            .toList();
    List<Match> page = all.subList(0, Math.min(all.size(), query.limit()));
    boolean more = all.size() > page.size() || partitions.stream().anyMatch(Matches::more);
    return new FeedPage(
        page.stream().map(match -> FeedDocuments.decode(match.feed())).toList(),
        more ? page.get(page.size() - 1).position().cursor(query.order()) : null,
        partitions.stream().mapToLong(Matches::total).sum());
  }
}
