package dev.penstock.news.internal.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.penstock.news.internal.parse.FeedParser;
import dev.penstock.news.internal.parse.UnreadableFeedException;
import dev.penstock.news.support.TestItem;
import dev.penstock.schemas.news.Fingerprint;
import dev.penstock.schemas.news.SeenItems;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Compares one document after another with the seen items, which it shuffles each time. */
final class SeenFeed {
  private final Random random = new Random(1);
  private Instant time = Instant.parse("2026-01-01T00:00:00Z");
  SeenItems seen = ItemChanges.nothingSeen();

  List<ItemToPublish> becomes(TestItem... items) throws UnreadableFeedException {
    return becomes(List.of(items));
  }

  List<ItemToPublish> becomes(List<TestItem> items) throws UnreadableFeedException {
    return becomes(TestItem.rss(items).getBytes(UTF_8));
  }

  List<ItemToPublish> becomes(byte[] document) throws UnreadableFeedException {
    return lists(
        FeedParser.parse(document, null, "https://news.example/feed").items().stream()
            .map(Fingerprints::of)
            .distinct()
            .toList());
  }

  List<ItemToPublish> lists(List<Fingerprint> prints) {
    seen.setItems(new ArrayList<>(seen.getItems()));
    Collections.shuffle(seen.getItems(), random);
    Instant previous = time;
    time = time.plusSeconds(600);
    FeedSnapshot snapshot =
        new FeedSnapshot(
            prints,
            prints.stream().map(Fingerprints::digest).collect(toSet()),
            true,
            time,
            previous);
    ItemChanges changes = ItemChanges.of("feed", seen, snapshot, 100_000, digest -> "topic");
    seen = changes.seen();
    return changes.toPublish();
  }
}
