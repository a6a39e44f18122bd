package dev.penstock.news.internal.lists;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedListsTest {
  private static final String A = "https://a.example.org/feed?x=1&copy=2";
  private static final String B = "https://b.example.org/rss";

  @Test
  void theInnermostFolderIsTheTopic() throws Exception {
    FeedList list =
        read(
            """
            <?xml version="1.0"?>
            <opml version="2.0"><body>
              <outline text="Tech News">
                <outline text="科学"><outline text="A" xmlUrl="https://a.example/"/></outline>
                <outline title="B" xmlUrl="https://b.example/"></outline>
                <!-- <outline text="Old" xmlUrl="https://old.example/"/> -->
              </outline>
              <outline text="C" xmlUrl="https://c.example/"/>
              <outline text="D" xmlUrl="https://d.example/" category="/News/Sport,/Daily"/>
            </body></opml>
            """);

    assertThat(list.feeds())
        .extracting(ListedFeed::title, ListedFeed::topic)
        .containsExactly(
            tuple("A", "科学"), tuple("B", "tech-news"), tuple("C", null), tuple("D", "sport"));
  }

  @Test
  void malformedOpmlLosesOnlyItsBadEntries() throws Exception {
    FeedList list =
        read(
            """
            <opml><body>
            <outline text="The "best" <b>blog</b> & more" xmlUrl="%s" />
            <outline text="No address" type="rss"/>
            <outline text="Wrong" xmlUrl="ftp://ann:secret@example.org/"/>
            <OUTLINE TEXT='B' XMLURL='%s'>
            """
                .formatted(A, B));

    assertThat(list.feeds()).extracting(ListedFeed::url).containsExactly(A, B);
    assertThat(list.bad())
        .containsExactly(
            new BadEntry(3, "the outline \"No address\" has no xmlUrl"),
            new BadEntry(4, "not an http or https URL: \"ftp://example.org/\""));
  }

  @Test
  void linksAreImportedAndEveryOtherLeafIsNamed() throws Exception {
    FeedList list =
        read(
            """
            <opml><body><outline text="Radio">
            <outline type="link" text="A" URL="%s"/>
            <outline text="B" url="%s"></outline>
            <outline type="link" text="More" url="https://a.example/more.OPML"/>
            <outline type="include" text="Most" url="https://a.example/most"/>
            <outline text="Site" htmlUrl="https://a.example/"/>
            <outline text="Note"></outline>
            </outline></body></opml>
            """
                .formatted(A, B));

    assertThat(list.feeds())
        .extracting(ListedFeed::url, ListedFeed::topic)
        .containsExactly(tuple(A, "radio"), tuple(B, "radio"));
    assertThat(list.bad())
        .containsExactly(
            new BadEntry(4, "the outline \"More\" points to another list; import that one too"),
            new BadEntry(5, "the outline \"Most\" points to another list; import that one too"),
            new BadEntry(6, "the outline \"Site\" has no xmlUrl"),
            new BadEntry(7, "the outline \"Note\" has no xmlUrl"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s\n%s",
        "\uFEFF%s\r\n%s\r\n\r\n",
        "%s\r%s\r",
        "# mine\n\n  %s  # daily\n\t%s\u00A0\n",
        "\"%s\",,\n\"%s\",,\n,,\n",
        "```\nSite A: %s\n%s \"news\" \"~B\"\n```",
        "%s\tSite A\n%s - Site B",
        "URL\n%s\n%s",
        "```csv\nurl,title\n%s,A\n%s,B\n```",
        "My feeds;;\n\nName;Feed URL;Notes\nA;%s;\"one; two\"\n;;\nB;%s;",
        "[{\n  \"url\": \"%s\"\n}, \"%s\"]",
        "- %s\n2. <%s>\n",
        "[\n\"%s\",\n\"%s\"\n]",
        "{\"url\": \"%s\"}\n\n{\"url\": \"%s\",}\n"
      })
  void aListAsPeopleSaveItGivesTheSameFeeds(String layout) throws Exception {
    FeedList list = read(layout.formatted(A, B));

    assertThat(list.feeds()).extracting(ListedFeed::url).containsExactly(A, B);
    assertThat(list.bad()).isEmpty();
  }

  @Test
  void readsWhatNotepadCallsUnicode() throws Exception {
    assertThat(FeedLists.read((A + "\r\n" + B).getBytes(UTF_16)).feeds())
        .extracting(ListedFeed::url)
        .containsExactly(A, B);
  }

  @ParameterizedTest
  @CsvSource({
    "example.org/feed, https://example.org/feed",
    "feed://example.org/rss, http://example.org/rss",
    "feed:https://example.org/rss, https://example.org/rss"
  })
  void anAddressGetsItsScheme(String typed, String url) throws Exception {
    assertThat(read(typed).feeds()).extracting(ListedFeed::url).containsExactly(url);
  }

  @Test
  void opmlThatIsCutShortIsNamed() throws Exception {
    String start = "<opml><body>\n<outline xmlUrl='" + A + "'/>\n";

    assertThat(read(start).feeds()).hasSize(1);
    assertThat(read(start).warnings()).singleElement().asString().contains("cut short");
    assertThat(read(start + "</body></OPML>").warnings()).isEmpty();
  }

  @Test
  void aTableWithNoHeaderIsNamedOnce() throws Exception {
    FeedList list = read(A + "\n" + A + ",Title,Sport\n" + B + ";Other");

    assertThat(list.warnings()).extracting(BadEntry::line).containsExactly(2);
    assertThat(read(A + "/0,1518,00.xml?a=1&amp;b=2").warnings()).isEmpty();
  }

  @Test
  void aBadLineIsNamedAndTheRestGoIn() throws Exception {
    FeedList list = read(A + "\nmy feeds\n{\"url\": \n" + B);

    assertThat(list.feeds()).extracting(ListedFeed::line).containsExactly(1, 4);
    assertThat(list.bad()).extracting(BadEntry::line).containsExactly(2, 3);
  }

  @Test
  void aTableGivesTitlesAndTopics() throws Exception {
    FeedList list = read("url,title,topic\n" + B + ",\"B,\nInc\",Tech News\nnone,C,\n");

    assertThat(list.feeds())
        .extracting(ListedFeed::url, ListedFeed::title, ListedFeed::topic)
        .containsExactly(tuple(B, "B, Inc", "tech-news"));
    assertThat(list.bad()).extracting(BadEntry::line).containsExactly(4);
  }

  @Test
  void aJsonLineCarriesSettings() throws Exception {
    ListedFeed feed =
        read("{\"url\": \"" + B + "\", \"topic\": \"Tech News\", \"backfill\": 3}").feeds().get(0);

    assertThat(feed.topic()).isEqualTo("tech-news");
    assertThat(feed.settings()).hasToString("{\"backfill\":3}");
  }

  @ParameterizedTest
  @CsvSource({
    "<rss><channel/></rss>, a feed itself",
    "<!DOCTYPE html><html lang=en>, a web page",
    "PK\0\0x, not text"
  })
  void anotherKindOfFileIsRefusedByName(String content, String kind) {
    assertRefused(content, kind);
  }

  @Test
  void aListPastALimitIsRefused() {
    assertRefused(" ".repeat(FeedLists.MAX_BYTES + 1), "32 MB");
    assertRefused("http://a/\n".repeat(250_001), "250000 entries");
    assertRefused("<opml>" + "<outline>".repeat(257), "256 deep");
  }

  @Test
  void exportedOpmlReadsBackTheSame() throws Exception {
    List<OpmlWriter.Entry> feeds =
        List.of(
            new OpmlWriter.Entry(A, "\"A\" <outline> &amp; 'co'", null),
            new OpmlWriter.Entry(B, "Б", "новости-дня"));

    assertThat(read(OpmlWriter.START + OpmlWriter.outlines(feeds) + OpmlWriter.END).feeds())
        .map(feed -> new OpmlWriter.Entry(feed.url(), feed.title(), feed.topic()))
        .isEqualTo(feeds);
  }

  @ParameterizedTest
  @CsvSource({
    "Tech News, tech-news",
    "❤️ C++ & Rust!, cplusplus-rust",
    "C#, csharp",
    "C++20, cplusplus-20",
    "Science+Tech #2, science-tech-2",
    "हिन्दी समाचार, हिन्दी-समाचार",
    "a.*[b], a-b"
  })
  void aFoldersNameBecomesPartOfAChannelName(String folder, String topic) {
    assertThat(TopicNames.of(folder)).contains(topic);
  }

  private static void assertRefused(String content, String cause) {
    assertThatExceptionOfType(UnreadableListException.class)
        .isThrownBy(() -> read(content))
        .withMessageContaining(cause);
  }

  private static FeedList read(String text) throws UnreadableListException {
    return FeedLists.read(text.getBytes(UTF_8));
  }
}
