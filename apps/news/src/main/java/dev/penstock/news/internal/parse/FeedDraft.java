package dev.penstock.news.internal.parse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a document says of itself, gathered before its items can be completed. */
final class FeedDraft {
  private final String url;

  @Nullable String title;
  @Nullable String siteUrl;
  @Nullable String selfUrl;
  @Nullable Duration ttl;
  final List<String> hubs = new ArrayList<>();

  /** The author of every item that names none. */
  @Nullable String author;

  /** Takes the document's address, which is empty for a file. */
  FeedDraft(String url) {
    this.url = url;
  }

  ParsedFeed finish(List<ItemDraft> items, boolean cutShort) {
    String base = Stream.of(url, selfUrl, siteUrl).filter(FeedDraft::isUsable).findFirst().orElse("");
    String line = title == null ? "" : PlainText.cut(PlainText.collapse(title), Limits.TITLE_CHARS);
    return new ParsedFeed(
        line.isEmpty() ? null : line,
        absolute(base, siteUrl),
        absolute(base, selfUrl),
        hubs.stream()
            .map(hub -> absolute(base, hub))
            .filter(Objects::nonNull)
            .distinct()
            .limit(Limits.HUBS)
            .toList(),
        ttl,
        cutShort,
        items.stream().map(item -> item.finish(base, author)).toList());
  }

  private static @Nullable String absolute(String base, @Nullable String reference) {
    String resolved = reference == null ? null : Links.resolve(base, reference);
    return isUsable(resolved) ? resolved : null;
  }

  private static boolean isUsable(@Nullable String address) {
    return address != null && Links.isWeb(address) && address.length() <= Limits.URL_CHARS;
  }
}
