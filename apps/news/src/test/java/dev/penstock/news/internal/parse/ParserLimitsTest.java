package dev.penstock.news.internal.parse;

import static dev.penstock.news.internal.parse.TestFeeds.item;
import static dev.penstock.news.internal.parse.TestFeeds.parse;
import static dev.penstock.news.internal.parse.TestFeeds.rss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ParserLimitsTest {
  @Test
  void aDocumentPastALimitIsRefusedByName() {
    assertRefused(
        () -> FeedParser.parse(new byte[FeedParser.MAX_BODY_BYTES + 1], null, null), "50 MB");
    assertRefused(() -> parse(rss("<item/>".repeat(ParserLimits.ITEMS + 1))), "100000 items");
    assertRefused(() -> item("<x/>".repeat(ParserLimits.NODES + 1)), "elements in one item");
    assertRefused(() -> parse("{\"a\":" + "[".repeat(ParserLimits.DEPTH + 1)), "nested");
  }

  @Test
  void overlongFieldsAreShortenedAndFlagged() throws Exception {
    ParsedItem item =
        item(
            "<title>x%s</title><description>%s</description>"
                .formatted("😀".repeat(1_000), "&lt;p>long&lt;/p>".repeat(20_000)));

    assertThat(item.truncated()).isTrue();
    assertThat(item.title()).hasSize(ParserLimits.TITLE_CHARS - 1).endsWith("😀");
    assertThat(ItemBody.of(item).content())
        .hasSizeLessThanOrEqualTo(ParserLimits.HTML_CHARS)
        .endsWith("</p>");
  }

  @Test
  void overlongGuidsStayDistinct() throws Exception {
    String common = "g".repeat(ParserLimits.GUID_CHARS);

    assertThat(item("<guid>" + common + "1</guid>").guid())
        .hasSize(ParserLimits.GUID_CHARS)
        .isNotEqualTo(item("<guid>" + common + "2</guid>").guid());
  }

  @Test
  void deepNestingIsFlattenedAndFlagged() throws Exception {
    ParsedItem item =
        item(
            "<guid>1</guid><description>%sdeep%s</description>"
                .formatted("<div>".repeat(5_000), "</div>".repeat(5_000)));

    assertThat(item.truncated()).isTrue();
    assertThat(ItemBody.of(item).summary()).isEqualTo("deep");
  }

  private static void assertRefused(ThrowingCallable parsing, String limit) {
    assertThatExceptionOfType(UnreadableFeedException.class)
        .isThrownBy(parsing)
        .withMessageContaining(limit)
        .extracting(UnreadableFeedException::reason)
        .isEqualTo(UnreadableFeedException.Reason.OVER_LIMIT);
  }
}
