package dev.penstock.news.internal.parse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One item as its feed gives it. Its HTML is not yet safe to show: see {@link ItemBody}.
 *
 * @param guid the feed's own identifier
 * @param title plain text on one line
 * @param link the item's page, else a guid that is a permalink
 * @param published when it was published, else when it was updated
 * @param truncated whether a field was over its limit, and was shortened or left out
 */
public record ParsedItem(
    @Nullable String guid,
    @Nullable String title,
    @Nullable String link,
    @Nullable Markup summary,
    @Nullable Markup content,
    @Nullable String author,
    @Nullable Instant published,
    @Nullable Instant updated,
    List<String> categories,
    List<Enclosure> enclosures,
    boolean truncated) {

  public ParsedItem {
    categories = List.copyOf(categories);
    enclosures = List.copyOf(enclosures);
  }
}
