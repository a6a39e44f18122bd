package dev.penstock.news.internal.parse;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One feed document, whatever its format.
 *
 * @param title the feed's title as plain text
 * @param siteUrl the page that the feed belongs to
 * @param selfUrl the address that the feed gives for itself, which is its WebSub topic
 * @param hubs the WebSub hubs that the feed names
 * @param ttl how long the publisher says that the document may be cached
 * @param cutShort whether the document ends early, in which case an unfinished item was left out
 * @param items the items in document order
 */
public record ParsedFeed(
    @Nullable String title,
    @Nullable String siteUrl,
    @Nullable String selfUrl,
    List<String> hubs,
    @Nullable Duration ttl,
    boolean cutShort,
    List<ParsedItem> items) {

  public ParsedFeed {
    hubs = List.copyOf(hubs);
    items = List.copyOf(items);
  }

  /** Returns what is wrong with a document that could still be read, or null if nothing is. */
  public @Nullable String warning() {
    return cutShort ? "The document is cut short" : null;
  }
}
