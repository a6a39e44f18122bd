package dev.penstock.news.internal.index;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which feeds are wanted. A feed must meet every condition, and an empty or null one is met by all.
 *
 * @param statuses as the API names them
 * @param overdue the ids of the feeds whose polls are late, which their records do not show
 * @param labels each is {@code name:value}, or a name alone for any value
 * @param text is in the URL or the title, in any case
 * @param silentSince no item has come after this time
 * @param urlIds the feed has or has had a URL that gives one of these ids
 */
public record FeedFilter(
    Set<String> statuses,
    Set<String> overdue,
    @Nullable String topic,
    List<String> labels,
    String text,
    @Nullable Instant silentSince,
    Set<String> urlIds) {

  public static final FeedFilter ALL =
      new FeedFilter(Set.of(), Set.of(), null, List.of(), "", null, Set.of());

  public FeedFilter withOverdue(Set<String> ids) {
    return new FeedFilter(statuses, ids, topic, labels, text, silentSince, urlIds);
  }

  public FeedFilter withUrlIds(Set<String> ids) {
    return new FeedFilter(statuses, overdue, topic, labels, text, silentSince, ids);
  }
}
