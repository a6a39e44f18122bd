package dev.penstock.news.internal.parse;

import static dev.penstock.news.internal.parse.TestFeeds.rss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.charset.Charset;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CharsetsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UTF-8        | Привет | | |
          UTF-8        | Привет | text/xml | |
          UTF-8        | Привет | text/html | |
          UTF-16       | Привет | | |
          KOI8-R       | Привет | application/rss+xml; charset=koi8-r | |
          KOI8-R       | Привет | text/xml | koi8-r |
          Shift_JIS    | 日本語 | application/xml | Shift_JIS |
          windows-1252 | Café “x” | text/xml; charset=utf-8 | windows-1252 |
          ISO-8859-1   | Café | | ISO-8859-1 | Warning: no cache
          ISO-8859-1   | Only £5 | | ISO-8859-1 |
          ISO-8859-15  | Only €5 | | ISO-8859-15 |
          windows-1250 | Świat | | windows-1250 |
          UTF-16LE     | Привет | | UTF-16 |
          UTF-16BE     | Привет | | UTF-16 |
          UTF-8        | Größe | | UTF-16 |
          GBK          | 王堃的新书 | | gb2312 |
          windows-31j  | ①番の髙橋 | | Shift_JIS |
          x-windows-949 | 똠방각하 | | euc-kr |
          windows-1252 | “Naïve” | | us-ascii |
          """)
  void theCharacterSetIsTheOneThatIsDeclared(
      String charset, String title, String contentType, String declared, String before)
      throws Exception {
    String document =
        (before == null ? "" : before + "\n")
            + (declared == null ? "" : "<?xml version=\"1.0\" encoding=\"" + declared + "\"?>")
            + rss("<item><title>" + title + "</title></item>");

    ParsedFeed feed =
        FeedParser.parse(document.getBytes(Charset.forName(charset)), contentType, null);

    assertThat(feed.items()).extracting(ParsedItem::title).containsExactly(title);
    assertThat(feed.warning()).isNull();
  }

  @Test
  void aByteOrderMarkOutweighsTheDeclaration() throws Exception {
    byte[] body = ("\uFEFF" + document("windows-1251", "Søndag")).getBytes(UTF_8);

    assertThat(title(FeedParser.parse(body, "text/xml; charset=koi8-r", null))).isEqualTo("Søndag");
  }

  @Test
  void aLongStartInAsciiDoesNotHideUtf8() throws Exception {
    String start = "<description>" + "word ".repeat(200_000) + "</description>";

    assertThat(title(TestFeeds.parse(rss(start + "<item><title>Café</title></item>"))))
        .isEqualTo("Café");
  }

  @Test
  void unreadableTextGivesAWarningAndTheSettingMendsIt() throws Exception {
    byte[] body = document("UTF-8", "Прогноз погоды").getBytes(Charset.forName("windows-1251"));

    ParsedFeed mended = FeedParser.parse(body, "text/xml; charset=utf-8", null, "windows-1251");

    assertThat(FeedParser.parse(body, null, null).warning()).contains("UTF-8", "charset setting");
    assertThat(title(mended)).isEqualTo("Прогноз погоды");
    assertThat(mended.warning()).isNull();
  }

  @Test
  void anUnknownNameIsReadAsWellAsPossibleWithAWarning() throws Exception {
    String title = "Прогноз погоды на выходные";
    byte[] body = document("x-cyrillic-web", title).getBytes(Charset.forName("windows-1251"));

    ParsedFeed feed = FeedParser.parse(body, null, null);

    assertThat(title(feed)).isEqualTo(title);
    assertThat(feed.warning()).contains("x-cyrillic-web", "charset setting");
  }

  @Test
  void neitherAReplacementCharacterNorACutCharacterBlamesTheCharset() throws Exception {
    byte[] whole = document("UTF-8", "\uFFFD").getBytes(UTF_8);
    byte[] start = "<rss><channel><item><title>é".getBytes(UTF_8);

    assertThat(FeedParser.parse(whole, null, null).warning()).isNull();
    assertThat(FeedParser.parse(Arrays.copyOf(start, start.length - 1), null, null).warning())
        .isEqualTo("The document is cut short");
  }

  @Test
  void utf16ThatIsTakenForUtf8GivesAWarningThoughItsBytesAreValid() throws Exception {
    byte[] body = document("UTF-16", "Привет").getBytes(Charset.forName("UTF-16LE"));

    assertThat(FeedParser.parse(body, "text/xml; charset=utf-8", null).warning()).contains("UTF-8");
  }

  @Test
  void theSettingReadsPastAByteOrderMark() throws Exception {
    String json = "\uFEFF{\"title\": \"Blog\", \"items\": [{\"title\": \"Café\"}]}";

    assertThat(title(FeedParser.parse(json.getBytes(UTF_8), null, null, "utf8"))).isEqualTo("Café");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, UTF-16BE", "UTF-8, no such set"})
  void aRefusalThatTheCharsetMayHaveCausedNamesIt(String actual, String setting) {
    byte[] body = rss("").getBytes(Charset.forName(actual));

    assertThatExceptionOfType(UnreadableFeedException.class)
        .isThrownBy(() -> FeedParser.parse(body, null, null, setting))
        .withMessageContainingAll(setting, "charset setting");
  }

  private static String document(String declared, String title) {
    return "<?xml version='1.0' encoding='"
        + declared
        + "'?>"
        + rss("<item><title>" + title + "</title></item>");
  }

  private static String title(ParsedFeed feed) {
    return feed.items().get(0).title();
  }
}
