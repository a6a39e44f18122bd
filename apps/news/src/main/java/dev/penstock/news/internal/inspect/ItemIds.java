package dev.penstock.news.internal.inspect;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.news.internal.feeds.FeedEdits;
import dev.penstock.news.internal.identity.FeedSnapshot;
import dev.penstock.news.internal.identity.Fingerprints;
import dev.penstock.news.internal.identity.ItemChanges;
import dev.penstock.news.internal.identity.ItemToPublish;
import dev.penstock.news.internal.parse.ParsedItem;
import dev.penstock.schemas.news.Fingerprint;
import dev.penstock.schemas.news.SeenItems;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out, offline, the ids that the first fetch of a feed gives its items. */
final class ItemIds {
  private ItemIds() {}

  static List<String> of(String feedUrl, List<ParsedItem> items) {
    List<Fingerprint> prints = items.stream().map(Fingerprints::of).toList();
    Set<Long> digests = prints.stream().map(Fingerprints::digest).collect(toSet());
    FeedSnapshot first =
        new FeedSnapshot(
            prints.stream().distinct().toList(), digests, /* whole= */ true, Instant.EPOCH, null);
    SeenItems none = ItemChanges.nothingSeen();
    Map<Long, String> ids =
        ItemChanges.of(FeedEdits.idOf(feedUrl), none, first, prints.size(), digest -> "")
            .toPublish()
            .stream()
            .collect(toMap(ItemToPublish::digest, ItemToPublish::id));
    return prints.stream().map(Fingerprints::digest).map(ids::get).toList();
  }
}
