package dev.penstock.news.internal.parse;

import static dev.penstock.news.internal.parse.TestFeeds.item;
import static dev.penstock.news.internal.parse.TestFeeds.onlyItem;
import static dev.penstock.news.internal.parse.TestFeeds.parse;
import static dev.penstock.news.internal.parse.TestFeeds.rss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MalformedFeedsTest {
  @Test
  void bareAmpersandsHtmlEntitiesAndControlCharactersAreReadPast() throws Exception {
    ParsedItem item =
        item(
            "<title>Q&A&nbsp;at\u0001 AT&T &mdash; &unknown;</title>"
                + "<link>https://example.org/?a=1&copy=2&amp;b=3</link>"
                + "<enclosure url=\"https://example.org/a?x=1&reg=2\"/>");

    assertThat(item.title()).isEqualTo("Q&A at AT&T — &unknown;");
    assertThat(item.link()).isEqualTo("https://example.org/?a=1&copy=2&b=3");
    assertThat(item.enclosures().get(0).url()).endsWith("?x=1&reg=2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\n\n  <?xml version=\"1.0\"?>",
        "\uFEFF\uFEFF<?xml version=\"1.0\"?>",
        "<br />\n<b>Warning</b>: no cache in <b>feed.php</b><br>\n<?xml version=\"1.0\"?>",
        "Notice: undefined index<br>",
        "<!-- cached --><?xml-stylesheet href=\"a.xsl\"?>",
        "<!DOCTYPE rss [<!ELEMENT rss ANY><!ENTITY a \"b\">]>"
      })
  void whatComesBeforeTheFeedIsSkipped(String before) throws Exception {
    assertThat(onlyItem(before + rss("<item><guid>1</guid></item>")).guid()).isEqualTo("1");
  }

  @Test
  void noEntityIsLoadedOrExpanded(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("note.txt"), "private");
    String doctype =
        "<!DOCTYPE rss [<!ENTITY note SYSTEM \"%s\"><!ENTITY ha \"ha\"><!ENTITY more \"&ha;&ha;\">]>"
            .formatted(file.toUri());

    ParsedItem item = onlyItem(doctype + rss("<item><title>&note; &more;</title></item>"));

    assertThat(item.title()).isEqualTo("&note; &more;");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<item><guid>https://example.org/2",
        "<item><guid>2</guid><description><![CDATA[half",
        "<item><guid>2</guid><enclosure url=\"https://exa",
        "<item><guid>2</guid><!-- a comm",
        "<ite",
        ""
      })
  void aCutBodyLosesOnlyItsUnfinishedItem(String end) throws Exception {
    ParsedFeed feed = parse("<rss><channel><item><guid>1</guid></item>" + end);

    assertThat(feed.items()).extracting(ParsedItem::guid).containsExactly("1");
    assertThat(feed.cutShort()).isTrue();
  }

  @Test
  void aCutJsonFeedLosesOnlyItsUnfinishedItem() throws Exception {
    ParsedFeed feed = parse("{\"title\": \"Blog\", \"items\": [{\"id\": 1}, {\"id\": \"2");

    assertThat(feed.items()).extracting(ParsedItem::guid).containsExactly("1");
    assertThat(feed.cutShort()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<description>one<br>two</description>",
        "<description><p>one <b>two</description>",
        "<description>one two</descripton>",
        "<description>one</i> two</description>",
        "<description>one two</DESCRIPTION>",
        "<description>one two</description><enclosure url=\"/a.mp3\">",
        "<description>one two</description><x:odd>"
      })
  void fieldsAfterBrokenMarkupAreStillFound(String broken) throws Exception {
    ParsedFeed feed =
        parse(
            rss(
                "<item>"
                    + broken
                    + "<title>First</title><guid>1</guid></item><item><guid>2</guid></item>"));

    assertThat(feed.items()).extracting(ParsedItem::guid).containsExactly("1", "2");
    assertThat(feed.items().get(0).title()).isEqualTo("First");
    assertThat(ItemBody.of(feed.items().get(0)).summary()).isEqualTo("one two");
  }

  @Test
  void anItemWithNoEndTagEndsAtTheNext() throws Exception {
    ParsedFeed feed = parse(rss("<item><guid>1</guid><item><guid>2</guid></item>"));

    assertThat(feed.items()).extracting(ParsedItem::guid).containsExactly("1", "2");
  }

  @Test
  void aLessThanSignInTextIsText() throws Exception {
    assertThat(item("<title>1 < 2 and I <3 it</title><guid>1</guid>").title())
        .isEqualTo("1 < 2 and I <3 it");
  }

  @Test
  void anUnreadableDateIsNullAndTheItemStays() throws Exception {
    assertThat(item("<guid>1</guid><pubDate>last week</pubDate>").published()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <!DOCTYPE html><html><body><form>Log in</form></body></html> | a web page
          <html><body><pre><rss><channel><item/></channel></rss></pre></body></html> | a web page
          <?xml version="1.0"?><Error><Code>Denied</Code></Error> | starts with <error>
          {"error": "rate limited"} | names no JSON Feed version
          Service unavailable | neither XML nor JSON
          ' ' | empty
          """)
  void anErrorPageIsNotAnEmptyFeed(String page, String cause) {
    assertThatExceptionOfType(UnreadableFeedException.class)
        .isThrownBy(() -> parse(page))
        .withMessageStartingWith("not a feed: ")
        .withMessageContaining(cause);
  }

  @Test
  void aFeedWithNoItemsIsAFeed() throws Exception {
    assertThat(parse(rss("")).items()).isEmpty();
  }
}
