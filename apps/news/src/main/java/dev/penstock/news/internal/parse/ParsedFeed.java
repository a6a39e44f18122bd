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
 * @param charsetWarning why some of the text may be wrong, or null if there is no such doubt
 * @param items the items in document order
 */
public record ParsedFeed(
    @Nullable String title,
    @Nullable String siteUrl,
    @Nullable String selfUrl,
    List<String> hubs,
    @Nullable Duration ttl,
    boolean cutShort,
    @Nullable String charsetWarning,
    List<ParsedItem> items) {

  public ParsedFeed {
    hubs = List.copyOf(hubs);
    items = List.copyOf(items);
  }

  /** Returns what is wrong with a document that could still be read, or null if nothing is. */
  public @Nullable String warning() {
    if (!cutShort) {
      return charsetWarning;
    }
    return "The document is cut short" + (charsetWarning == null ? "" : ". " + charsetWarning);
  }

  ParsedFeed with(@Nullable String warning, List<ParsedItem> newItems) {
    return new ParsedFeed(title, siteUrl, selfUrl, hubs, ttl, cutShort, warning, newItems);
  }
}
