package dev.penstock.news.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FeedDiscoveryTest {
  @Test
  void announcedFeedsComeInOrderWithCommentsLast() {
    assertThat(
            find(
                """
                <link rel=alternate type=application/json href=/wp-json/posts/1>
                <link rel=alternate hreflang=de href=/de/>
                <link rel=alternate type=application/rss+xml title="Comments Feed" href=/c.xml>
                <LINK REL="Alternate Home" TYPE="application/atom+xml; charset=utf-8" HREF="atom?a=1&copy=2">
                <link rel=alternate type=application/feed+json href=//feeds.example.net/all>
                """))
        .containsExactly(
            "https://example.org/blog/atom?a=1&copy=2",
            "https://feeds.example.net/all",
            "https://example.org/c.xml");
  }

  @Test
  void theBaseElementCounts() {
    assertThat(find("<base href=/news/><link rel=alternate type=application/rss+xml href=all>"))
        .containsExactly("https://example.org/news/all");
  }

  @Test
  void aPageThatAnnouncesNothingOffersItsOwnFeedLinks() {
    assertThat(
            find(
                """
                <a href=/feedback>Write</a> <a href=https://other.example/feed>A friend</a>
                <a href=/rss.xml>RSS</a> <a href=index.xml>RSS feed</a> <a href=/sitemap.xml>Map</a>
                """))
        .containsExactly("https://example.org/rss.xml", "https://example.org/blog/index.xml");
  }

  @Test
  void onlyWebAddressesAreOffered() {
    assertThat(find("<link rel=alternate type=application/rss+xml href=file:///feed.xml>"))
        .isEmpty();
  }

  @Test
  void headersFollowThePageAndOrdinaryLinksFollowBoth() {
    assertThat(
            find(
                """
                <a href=/rss.xml>RSS</a> <a href=/comments/feed>Comments</a>
                <link rel=alternate type=application/rss+xml href=/blog/#top>
                <link rel=alternate type=application/rss+xml href=/old.xml>
                """,
                "</api>; rel=alternate; type=application/json,"
                    + " <all.atom>; title=\"a, <b>; rel=x\"; REL=\"alternate\"; type=\"application/atom+xml\"",
                "</old.xml>;rel=alternate;type=application/rss+xml, </hub>; rel=hub"))
        .containsExactly(
            "https://example.org/old.xml",
            "https://example.org/blog/all.atom",
            "https://example.org/rss.xml",
            "https://example.org/comments/feed");
  }

  private static List<String> find(String page, String... linkHeaders) {
    return FeedDiscovery.find(
        page.getBytes(UTF_8), "text/html", List.of(linkHeaders), "https://example.org/blog/");
  }
}
