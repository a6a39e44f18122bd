package dev.penstock.news.internal.channels;

import dev.penstock.schemas.news.ItemSource;
import dev.penstock.schemas.news.NewsItem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON form of an item, as subscribers receive it. */
record ItemJson(
    String id,
    @Nullable String guid,
    @Nullable String title,
    @Nullable String link,
    @Nullable String summary,
    @Nullable String content,
    @Nullable String author,
    @Nullable Instant published,
    @Nullable Instant updated,
    List<String> categories,
    List<Enclosure> enclosures,
    boolean truncated,
    Source feed,
    String topic,
    Instant firstSeen,
    boolean backfill,
    int revision) {

  record Enclosure(String url, @Nullable String type, @Nullable Long length) {}

  record Source(String id, String url, @Nullable String title, Map<String, String> labels) {}

  static ItemJson of(NewsItem item) {
    ItemSource feed = item.getFeed();
    return new ItemJson(
        item.getId(),
        item.getGuid(),
        item.getTitle(),
        item.getLink(),
        item.getSummary(),
        item.getContent(),
        item.getAuthor(),
        item.getPublished(),
        item.getUpdated(),
        item.getCategories(),
        item.getEnclosures().stream()
            .map(file -> new Enclosure(file.getUrl(), file.getType(), file.getLength()))
            .toList(),
        item.getTruncated(),
        new Source(feed.getId(), feed.getUrl(), feed.getTitle(), new TreeMap<>(feed.getLabels())),
        item.getTopic(),
        item.getFirstSeen(),
        item.getBackfill(),
        item.getRevision());
  }
}
