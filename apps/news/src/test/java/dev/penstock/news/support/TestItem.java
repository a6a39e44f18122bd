package dev.penstock.news.support;

import static java.util.stream.Collectors.joining;

import com.google.common.xml.XmlEscapers;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** An item of a test feed. A null field is left out of the document. */
public record TestItem(String guid, String link, String title, Instant date, String body) {
  private static final Instant FIRST_DATE = Instant.parse("2020-01-01T00:00:00Z");

  /**
   * Returns an item titled {@code item N} that shares no field with others. A higher N is newer.
   */
  public static TestItem item(int number) {
    return new TestItem(
        "guid-" + number,
        "https://news.example/" + number,
        "item " + number,
        FIRST_DATE.plusSeconds(3600L * number),
        "text " + number);
  }

  /** Returns the items from {@code first} to {@code last}, the newest on top. */
  public static List<TestItem> items(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(i -> item(first + last - i)).toList();
  }

  public static String rss(TestItem... entries) {
    return rss("", List.of(entries));
  }

  public static String rss(List<TestItem> entries) {
    return rss("", entries);
  }

  /** Returns a feed with more elements in its channel. */
  public static String rss(String head, List<TestItem> entries) {
    return "<rss version='2.0' xmlns:atom='http://www.w3.org/2005/Atom'><channel>"
        + "<title>Test feed</title>"
        + head
        + entries.stream().map(TestItem::xml).collect(joining())
        + "</channel></rss>";
  }

  public TestItem withGuid(String other) {
    return new TestItem(other, link, title, date, body);
  }

  public TestItem withLink(String other) {
    return new TestItem(guid, other, title, date, body);
  }

  public TestItem withTitle(String other) {
    return new TestItem(guid, link, other, date, body);
  }

  public TestItem withDate(Instant other) {
    return new TestItem(guid, link, title, other, body);
  }

  public TestItem withBody(String other) {
    return new TestItem(guid, link, title, date, other);
  }

  private String xml() {
    return "<item>"
        + element("guid", guid).replace("<guid>", "<guid isPermaLink='false'>")
        + element("link", link)
        + element("title", title)
        + element("pubDate", date)
        + element("description", body)
        + "</item>";
  }

  private static String element(String name, Object text) {
    return text == null
        ? ""
        : "<" + name + ">" + XmlEscapers.xmlContentEscaper().escape("" + text) + "</" + name + ">";
  }
}
