package dev.penstock.news.internal.parse;

import static dev.penstock.news.internal.parse.TestFeeds.atom;
import static dev.penstock.news.internal.parse.TestFeeds.entry;
import static dev.penstock.news.internal.parse.TestFeeds.item;
import static dev.penstock.news.internal.parse.TestFeeds.onlyItem;
import static dev.penstock.news.internal.parse.TestFeeds.parse;
import static dev.penstock.news.internal.parse.TestFeeds.rss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedFormatsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        <rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Blog</title>
        <item><guid isPermaLink="false">one</guid><title>First</title><link>https://example.org/1</link>
        <description>Some text</description><dc:creator>Ann</dc:creator><category>Rivers</category>
        <pubDate>Tue, 05 Mar 2024 10:00:00 +0100</pubDate></item></channel></rss>
        """,
        """
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Blog</title></channel>
        <image><title>Logo</title></image>
        <item rdf:about="one"><title>First</title><link>https://example.org/1</link>
        <description>Some text</description><dc:creator>Ann</dc:creator><dc:subject>Rivers</dc:subject>
        <dc:date>2024-03-05T09:00:00Z</dc:date></item></rdf:RDF>
        """,
        """
        <feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title><author><name>Ann</name></author>
        <entry><id>one</id><title>First</title><link rel="edit" href="/edit"/><link href="/1"/>
        <summary>Some text</summary><category term="Rivers"/><updated>2024-03-05T09:00:00Z</updated>
        <source><id>other</id><title>Elsewhere</title></source></entry></feed>
        """,
        """
        <feed version="0.3" xmlns="http://purl.org/atom/ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <title>Blog</title><entry><id>one</id><title mode="base64">Rmlyc3Q=</title>
        <link rel="alternate" type="text/html" href="https://example.org/1"/><author><name>Ann</name></author>
        <summary type="text/html" mode="escaped">&lt;b&gt;Some&lt;/b&gt; text</summary>
        <dc:subject>Rivers</dc:subject><issued>2024-03-05T04:00:00-05:00</issued></entry></feed>
        """,
        """
        {"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "one", "title": "First",
        "url": "https://example.org/1", "content_text": "Some text", "authors": [{"name": "Ann"}],
        "tags": ["Rivers"], "date_published": "2024-03-05T09:00:00Z"}], "title": "Blog"}
        """
      })
  void everyFormatGivesTheSameItem(String document) throws Exception {
    ParsedItem item = onlyItem(document);

    assertThat(parse(document).title()).isEqualTo("Blog");
    assertThat(parse(document).cutShort()).isFalse();
    assertThat(item.guid()).isEqualTo("one");
    assertThat(item.title()).isEqualTo("First");
    assertThat(item.link()).isEqualTo("https://example.org/1");
    assertThat(item.author()).isEqualTo("Ann");
    assertThat(item.categories()).containsExactly("Rivers");
    assertThat(item.published()).isEqualTo(Instant.parse("2024-03-05T09:00:00Z"));
    assertThat(ItemBody.of(item).summary()).isEqualTo("Some text");
  }

  @Test
  void readsNetscapesRss() throws Exception {
    ParsedItem item =
        onlyItem(
            """
            <!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss-0.91.dtd">
            <rss version="0.91"><channel><item><title>Caf&eacute;</title></item></channel></rss>
            """);

    assertThat(item.title()).isEqualTo("Café");
    assertThat(item.guid()).isNull();
    assertThat(item.published()).isNull();
  }

  @Test
  void namespacesAreKnownByUriWhateverTheirPrefix() throws Exception {
    ParsedItem item =
        onlyItem(
            """
            <a:feed xmlns:a="http://www.w3.org/2005/Atom" xmlns:dc="http://search.yahoo.com/mrss/"
            xmlns:x="urn:other" xmlns:who="http://purl.org/dc/elements/1.1/"><a:entry>
            <x:title>Other</x:title><dc:title>Of a picture</dc:title><a:title>Real</a:title>
            <dc:creator>Nobody</dc:creator><who:creator>Ann</who:creator></a:entry></a:feed>
            """);

    assertThat(item.title()).isEqualTo("Real");
    assertThat(item.author()).isEqualTo("Ann");
  }

  @Test
  void aUsualPrefixWorksUndeclared() throws Exception {
    assertThat(item("<dc:creator>Ann</dc:creator>").author()).isEqualTo("Ann");
  }

  @Test
  void linksResolveByTheBaseChainThenTheFinalUrl() throws Exception {
    ParsedItem item =
        onlyItem(
            """
            <feed xmlns="http://www.w3.org/2005/Atom" xml:base="2024/"><entry xml:base="march/">
            <link href="one.html"/><link rel="enclosure" xml:base="//cdn.example.org/" href="a.mp3"/>
            <content type="html">&lt;img src="../a.png"&gt;</content></entry></feed>
            """);

    assertThat(item.link()).isEqualTo("https://example.org/blog/2024/march/one.html");
    assertThat(item.enclosures().get(0).url()).isEqualTo("https://cdn.example.org/a.mp3");
    assertThat(ItemBody.of(item).content()).contains("https://example.org/blog/2024/a.png");
  }

  @Test
  void credentialsOfTheFeedsUrlReachNoLink() throws Exception {
    byte[] body = rss("<item><link>/1</link></item>").getBytes(UTF_8);

    ParsedFeed feed = FeedParser.parse(body, null, "https://ann:secret@example.org/feed");

    assertThat(feed.items().get(0).link()).isEqualTo("https://example.org/1");
  }

  @Test
  void aPermalinkGuidStandsInForTheLink() throws Exception {
    assertThat(item("<guid>https://example.org/1</guid>").link())
        .isEqualTo("https://example.org/1");
    assertThat(item("<guid isPermaLink=\"false\">https://example.org/1</guid>").link()).isNull();
    assertThat(item("<guid>12345</guid>").link()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <title>The &lt;select&gt; tag</title>                                | The <select> tag
          <title>Write &amp;lt; for &lt;</title>                               | Write &lt; for <
          <title type="html">The &amp;lt;select&amp;gt; &lt;b>tag&lt;/b></title> | The <select> tag
          <title type="xhtml"><div>The &lt;select&gt; <b>tag</b></div></title> | The <select> tag
          """)
  void anAtomTitleIsDecodedExactlyOnce(String title, String expected) throws Exception {
    assertThat(entry(title).title()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          The &lt;select&gt; tag              | The <select> tag
          <![CDATA[List<T> & friends]]>       | List<T> & friends
          <![CDATA[Ann&#8217;s <em>day</em>]]> | Ann’s day
          """)
  void anRssTitleIsHtmlOnlyWhenItClosesAnElement(String title, String expected) throws Exception {
    assertThat(item("<title>" + title + "</title>").title()).isEqualTo(expected);
  }

  @Test
  void anAuthorIsANameRatherThanAnAddress() throws Exception {
    assertThat(item("<author>ann@example.org (Ann Lee)</author>").author()).isEqualTo("Ann Lee");
    assertThat(item("<author>ann@example.org</author>").author()).isEqualTo("ann@example.org");
  }

  @Test
  void readsEnclosuresAndFallsBackToMediaRss() throws Exception {
    assertThat(item("<enclosure url=\"/a.mp3\" type=\"audio/mpeg\" length=\"12\"/>").enclosures())
        .containsExactly(new Enclosure("https://example.org/a.mp3", "audio/mpeg", 12L));
    assertThat(item("<media:group><media:content url=\"/a.mp4\"/></media:group>").enclosures())
        .containsExactly(new Enclosure("https://example.org/a.mp4", null, null));
  }

  @Test
  void readsHubsAndCachingHints() throws Exception {
    ParsedFeed feed =
        parse(
            atom(
                "<link rel=\"hub\" href=\"https://hub.example/\"/><link rel=\"self\" href=\"me\"/>"));

    assertThat(feed.hubs()).containsExactly("https://hub.example/");
    assertThat(feed.selfUrl()).isEqualTo("https://example.org/blog/me");
    assertThat(parse(rss("<ttl>90</ttl>")).ttl()).isEqualTo(Duration.ofMinutes(90));
    assertThat(
            parse(
                    rss(
                        "<sy:updatePeriod>daily</sy:updatePeriod>"
                            + "<sy:updateFrequency>2</sy:updateFrequency>"))
                .ttl())
        .isNull();
  }
}
