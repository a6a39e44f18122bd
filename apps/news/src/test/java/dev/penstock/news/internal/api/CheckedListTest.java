package dev.penstock.news.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.penstock.news.internal.lists.BadEntry;
import dev.penstock.news.internal.lists.UnreadableListException;
import dev.penstock.schemas.news.FeedSettings;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckedListTest {
  @Test
  void aRepeatIsMergedIntoItsFirstEntryAndWhatDisagreesIsNamed() throws Exception {
    CheckedList list =
        read(
            """
            {"url": "https://a.example/", "labels": {"desk": "a"}}
            {"url": "https://ann:pw@a.example/", "labels": {"tier": "1"}, "topic": "One"}
            {"url": "https://a.example/", "labels": {"desk": "b", "x": "y"}, "topic": "Two"}
            """);

    assertThat(list.entries()).hasSize(1);
    FeedSettings feed = list.entries().get(0).settings();
    assertThat(feed.getLabels()).isEqualTo(Map.of("desk", "a", "tier", "1", "x", "y"));
    assertThat(feed.getTopic()).isEqualTo("one");
    assertThat(feed.getBasic()).isEqualTo("YW5uOnB3");
    assertThat(list.warnings())
        .containsExactly(
            new BadEntry(
                3, "this repeats the feed of line 1, which keeps its own labels.desk, topic"));
  }

  @Test
  void anExportGivesBackOnlyTheUsersOwnTitles() throws Exception {
    CheckedList list =
        read(
            """
            {"url": "https://a.example/", "title": "Theirs", "ownTitle": "Mine"}
            {"url": "https://b.example/", "title": "Theirs", "ownTitle": null}
            {"url": "https://c.example/", "title": "https://c.example/"}
            """);

    assertThat(list.entries())
        .map(entry -> entry.settings().getTitle())
        .containsExactly("Mine", "", null);
  }

  @Test
  void theColumnsOfATableThatAreNotUsedAreNamed() throws Exception {
    assertThat(read("url,title,labels\nhttps://a.example/,A,desk=asia\n").warnings())
        .singleElement()
        .asString()
        .contains("not used", "labels")
        .doesNotContain("title");
  }

  @Test
  void aRepeatThatWouldPassTheLimitOfLabelsIsNamed() throws Exception {
    String entry = "{\"url\": \"https://a.example/\", \"labels\": {\"%s\": \"%s\"}}\n";
    String value = "x".repeat(3_000);

    CheckedList list = read(entry.formatted("a", value) + entry.formatted("b", value));

    assertThat(list.entries().get(0).settings().getLabels()).containsOnlyKeys("a");
    assertThat(list.warnings()).singleElement().asString().contains("is ignored", "4096");
  }

  @Test
  void aTableGivesCharacterSetsAndAnUnknownOneIsNamed() throws Exception {
    CheckedList list = read("url,charset\nhttps://a.example/,koi8-r\nhttps://b.example/,klingon\n");

    assertThat(list.entries())
        .map(entry -> entry.settings().getCharset())
        .containsExactly("KOI8-R");
    assertThat(list.skipped()).singleElement().asString().contains("line=3", "'klingon' is not");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "\uFEFF\r\n", "# none\n", "[]", "url,title\n", "<opml><body/></opml>"})
  void aFileWithNoFeedsIsRefused(String file) {
    assertThatExceptionOfType(UnreadableListException.class)
        .isThrownBy(() -> read(file))
        .withMessageMatching("it is empty|it lists no feeds");
  }

  private static CheckedList read(String file) throws UnreadableListException {
    return CheckedList.of(file.getBytes(UTF_8));
  }
}
