package dev.penstock.news.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks what must hold for a feed wherever it is cut or damaged. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedFeedsTest {
  private static final long SEED = 20_260_101;
  private static final int TRIALS = 1_500;
  private static final int ITEMS = 4;
  private static final List<String> JUNK =
      List.of(
          "",
          "<",
          ">",
          "&",
          "\"",
          "'",
          "\0",
          "é",
          "</",
          "<br>",
          "</p>",
          "<!--",
          "]]>",
          "<![CDATA[",
          "<?",
          "&#",
          "{",
          "}",
          "]",
          ",");

  static Stream<Named<String>> feeds() {
    return Stream.of(
        Named.of(
            "RSS",
            document(
                "<?xml version=\"1.0\"?><rss><channel><title>Blog</title>",
                """
                <item><title>Café N &amp; co</title><!-- note --><link>https://example.org/N?a=1&b=2</link>
                <description><![CDATA[<p>Text</p>]]></description><enclosure url="/N.mp3" length='1'/>
                <guid>guid-N-end</guid><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate></item>""",
                "",
                "</channel></rss>")),
        Named.of(
            "Atom",
            document(
                "<feed xmlns=\"http://www.w3.org/2005/Atom\"><title>Blog</title>",
                """
                <entry><id>guid-N-end</id><link href="/N"/><author><name>Ann</name></author>
                <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">A <b>N</b></div></content>
                <updated>2024-03-05T10:00:00Z</updated></entry>""",
                "",
                "</feed>")),
        Named.of(
            "JSON Feed",
            document(
                "{\"version\": \"https://jsonfeed.org/version/1\", \"items\": [",
                "{\"id\": \"guid-N-end\", \"title\": \"Café N\", \"tags\": [\"a\"], \"author\": {\"name\": \"Ann\"}}",
                ",",
                "]}")));
  }

  @ParameterizedTest
  @MethodSource("feeds")
  void aFeedCutAtAnyByteGivesItsFirstItemsUnchanged(String document) throws Exception {
    byte[] whole = document.getBytes(UTF_8);
    List<ParsedItem> all = FeedParser.parse(whole, null, TestFeeds.URL).items();
    int found = 0;
    for (int length = 0; length < whole.length; length++) {
      List<ParsedItem> items = itemsOf(Arrays.copyOf(whole, length));
      assertThat(items).as("cut at %d", length).isEqualTo(all.subList(0, items.size()));
      assertThat(items).as("cut at %d", length).hasSizeGreaterThanOrEqualTo(found);
      found = items.size();
    }
    assertThat(found).isEqualTo(ITEMS);
  }

  @ParameterizedTest
  @MethodSource("feeds")
  void damageInventsNoItemAndAltersOnlyWhatItTouches(String document) throws Exception {
    List<ParsedItem> all = TestFeeds.parse(document).items();
    Random random = new Random(SEED);
    for (int trial = 0; trial < TRIALS; trial++) {
      int at = random.nextInt(document.length());
      String damaged =
          document.substring(0, at)
              + JUNK.get(random.nextInt(JUNK.size()))
              + document.substring(Math.min(document.length(), at + random.nextInt(4)));

      List<ParsedItem> items = itemsOf(damaged.getBytes(UTF_8));

      items.forEach(ItemBody::of);
      List<String> strangers = new ArrayList<>(items.stream().map(ParsedItem::guid).toList());
      all.forEach(item -> strangers.remove(item.guid()));
      assertThat(items).as(damaged).hasSizeLessThanOrEqualTo(ITEMS);
      assertThat(strangers).as(damaged).hasSizeLessThanOrEqualTo(1);
    }
  }

  private static List<ParsedItem> itemsOf(byte[] body) {
    try {
      return FeedParser.parse(body, null, TestFeeds.URL).items();
    } catch (UnreadableFeedException refused) {
      return List.of();
    }
  }

  private static String document(String start, String item, String separator, String end) {
    return IntStream.rangeClosed(1, ITEMS)
        .mapToObj(number -> item.replace("N", String.valueOf(number)))
        .collect(joining(separator, start, end));
  }
}
