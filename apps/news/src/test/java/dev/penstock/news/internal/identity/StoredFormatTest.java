package dev.penstock.news.internal.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.news.internal.feeds.FeedEdits;
import dev.penstock.news.internal.parse.FeedParser;
import dev.penstock.news.internal.parse.UnreadableFeedException;
import dev.penstock.schemas.news.Fingerprint;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * These values are stored, so they must never change. A release that computed others, even through
 * a change to the parser, would publish its users' old items again.
 */
class StoredFormatTest {
  private static final String RSS =
      """
      <rss><channel><item>
        <guid>https://news.example/?p=1</guid>
        <link>/caf%C3%A9?id=1&amp;utm_source=rss</link>
        <title> Café  &amp; &lt;b&gt;bar&lt;/b&gt; </title>
        <pubDate>Tue, 02 Jan 2024 03:04:05 EST</pubDate>
        <description><![CDATA[<p>One &amp; <i>two</i></p>]]></description>
      </item></channel></rss>
      """;
  private static final String ATOM =
      """
      <feed xmlns="http://www.w3.org/2005/Atom"><entry>
        <link rel="enclosure" href="https://news.example/1.mp3"/>
        <title>1 &lt; 2</title>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>新 &amp; old</p></div></content>
      </entry></feed>
      """;
  private static final String JSON =
      """
      {"version": "https://jsonfeed.org/version/1.1",
       "items": [{"id": 7, "content_text": "a < b", "date_modified": "2024-01-02T03:04:05.678Z"}]}
      """;

  @Test
  void fingerprintsAndIdsArePinned() throws UnreadableFeedException {
    assertThat(List.of(describe(RSS), describe(ATOM), describe(JSON)))
        .containsExactly(
            "6e250f204f63f9ce d88c5f924436688c 89650408a4b2ef10 1704182645 cb5badd398123c6d 1c361c595d35ba82912dff14b9a7f0b6",
            "0 e4a1c455942d845e a53273d792754cd6 0 fd3cb47ca6749d63 aa771aed4620f5e9b7cb7d17edda6700",
            "8831601f30043498 0 0 1704164645 79eda71c09ec2616 1a771b8f1a50a1b05a82df4691ace5ea");
  }

  @Test
  void aFeedsIdIsTheMd5OfItsUrl() {
    assertThat(FeedEdits.idOf("https://news.example/feed"))
        .isEqualTo("2ab0d625f3b76403d472f495ad73ecbd");
  }

  private static String describe(String document) throws UnreadableFeedException {
    Fingerprint print =
        Fingerprints.of(
            FeedParser.parse(document.getBytes(UTF_8), null, "https://news.example/feed")
                .items()
                .get(0));
    FeedSnapshot first =
        new FeedSnapshot(
            List.of(print), Set.of(Fingerprints.digest(print)), true, Instant.EPOCH, null);
    ItemChanges result = ItemChanges.of("feed", ItemChanges.nothingSeen(), first, 1, digest -> "t");
    return "%x %x %x %d %x %s"
        .formatted(
            print.getGuid(),
            print.getLink(),
            print.getTitle(),
            print.getDate(),
            print.getBody(),
            result.toPublish().get(0).id());
  }
}
