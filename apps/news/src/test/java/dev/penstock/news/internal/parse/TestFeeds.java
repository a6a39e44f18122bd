package dev.penstock.news.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** Builds and parses small feeds, so that a test writes only the part that it is about. */
final class TestFeeds {
  static final String URL = "https://example.org/blog/feed.xml";

  private TestFeeds() {}

  static ParsedFeed parse(String document) throws UnreadableFeedException {
    return FeedParser.parse(document.getBytes(UTF_8), null, URL);
  }

  static String rss(String items) {
    return "<rss version=\"2.0\"><channel><title>Blog</title>" + items + "</channel></rss>";
  }

  static String atom(String entries) {
    return "<feed xmlns=\"http://www.w3.org/2005/Atom\"><title>Blog</title>" + entries + "</feed>";
  }

  static ParsedItem item(String fields) throws UnreadableFeedException {
    return onlyItem(rss("<item>" + fields + "</item>"));
  }

  static ParsedItem entry(String fields) throws UnreadableFeedException {
    return onlyItem(atom("<entry>" + fields + "</entry>"));
  }

  static ParsedItem onlyItem(String document) throws UnreadableFeedException {
    ParsedFeed feed = parse(document);
    assertThat(feed.items()).hasSize(1);
    return feed.items().get(0);
  }
}
