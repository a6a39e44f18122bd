package dev.penstock.news.internal.lists;

import com.google.common.xml.XmlEscapers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes OPML 2.0 in UTF-8 that reads back as the same feeds and topics. A document is {@link
 * #START}, any number of {@link #outlines}, and {@link #END}.
 */
public final class OpmlWriter {
  public static final String START =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <opml version="2.0">
        <head>
          <title>Penstock feeds</title>
        </head>
        <body>
      """;
  public static final String END = "  </body>\n</opml>\n";

  /** One feed to write. */
  public record Entry(String url, @Nullable String title, @Nullable String topic) {}

  private OpmlWriter() {}

  /** Returns the outlines of these feeds, with a folder for each topic. */
  public static String outlines(List<Entry> feeds) {
    StringBuilder opml = new StringBuilder();
    Map<String, List<Entry>> folders = new TreeMap<>();
    for (Entry feed : feeds) {
      if (feed.topic() == null) {
        appendFeed(opml.append("    "), feed);
      } else {
        folders.computeIfAbsent(feed.topic(), unused -> new ArrayList<>()).add(feed);
      }
    }
    folders.forEach(
        (topic, members) -> {
          opml.append("    <outline text=\"%1$s\" title=\"%1$s\">\n".formatted(escape(topic)));
          members.forEach(feed -> appendFeed(opml.append("      "), feed));
          opml.append("    </outline>\n");
        });
    return opml.toString();
  }

  private static void appendFeed(StringBuilder opml, Entry feed) {
    String title = Objects.requireNonNullElse(feed.title(), feed.url());
    opml.append(
        "<outline type=\"rss\" text=\"%1$s\" title=\"%1$s\" xmlUrl=\"%2$s\"/>\n"
            .formatted(escape(title), escape(feed.url())));
  }

  private static String escape(String text) {
    return XmlEscapers.xmlAttributeEscaper().escape(text);
  }
}
