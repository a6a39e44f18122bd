package dev.penstock.news.internal.feeds;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.penstock.news.internal.identity.FeedSnapshot;
import dev.penstock.news.internal.identity.ItemChanges;
import dev.penstock.news.internal.identity.ItemToPublish;
import dev.penstock.news.internal.schedule.PollInterval;
import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.StateValue;
import dev.penstock.schemas.news.Document;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FetchedItem;
import dev.penstock.schemas.news.ItemSource;
import dev.penstock.schemas.news.NewsItem;
import dev.penstock.schemas.news.SeenItems;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Compares a polled or pushed document with the items seen before. It emits those that are new or
 * edited, and records them as seen.
 */
record ItemPublisher(Feed feed, FeedRules rules, KeyedContext<NewsItem> context) {
  void publishChanges(Document document, List<FetchedItem> delivered, Instant time) {
    Map<Long, FetchedItem> items = Maps.uniqueIndex(delivered, FetchedItem::getDigest);
    StateValue<SeenItems> seen = context.state(Stores.SEEN);
    SeenItems before = seen.get().orElseGet(() -> ItemChanges.nothingSeen());
    ItemChanges result =
        ItemChanges.of(
            feed.getId(),
            before,
            new FeedSnapshot(
                document.getPrints(),
                items.keySet(),
                document.getWhole(),
                time,
                feed.getLastSuccess()),
            rules.backfillOf(feed),
            digest -> rules.topicOf(feed, requireNonNull(items.get(digest))));
    if (!result.seen().equals(before)) {
      seen.set(result.seen());
    }
    for (ItemToPublish decision : result.toPublish()) {
      context.emit(item(requireNonNull(items.get(decision.digest())), decision));
    }
    updatePostingGap(
        (int) result.toPublish().stream().filter(ItemToPublish::isFresh).count(), time);
  }

  private void updatePostingGap(int fresh, Instant time) {
    if (fresh > 0) {
      Duration gap = Duration.ofMillis(feed.getPostingGap());
      Duration elapsed = Duration.between(feed.getLastItem(), time);
      feed.setPostingGap(PollInterval.postingGap(gap, elapsed, fresh).toMillis());
      feed.setLastItem(time);
    }
  }

  private NewsItem item(FetchedItem item, ItemToPublish decision) {
    String title = feed.getTitle() != null ? feed.getTitle() : feed.getListedTitle();
    return new NewsItem(
        decision.id(),
        item.getGuid(),
        item.getTitle(),
        item.getLink(),
        item.getSummary(),
        item.getContent(),
        item.getAuthor(),
        item.getPublished(),
        item.getUpdated(),
        item.getCategories(),
        item.getEnclosures(),
        item.getTruncated(),
        new ItemSource(feed.getId(), feed.getUrl(), title, feed.getLabels()),
        decision.topic(),
        decision.firstSeen(),
        decision.backfill(),
        decision.revision());
  }
}
