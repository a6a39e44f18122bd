package dev.penstock.news.internal.lists;

import dev.penstock.extract.PlainText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the outlines of an OPML file.
 *
 * <p>It does not use an XML parser. Many programs export titles and descriptions without escaping
 * their quotes and tags, and even a lenient parser then loses the URL that follows. So this reader
 * ends an outline at the next outline tag, and ends a value only at a quote that is followed by
 * another attribute or by the end of the tag.
 */
final class OpmlReader {
  private static final int MAX_DEPTH = 256;
  private static final Pattern BOUNDARY =
      Pattern.compile("(?i)<(?:(outline)(?![\\w:-])|(/outline)|(!--)|/body|/opml)");
  private static final Pattern ROOT_START = Pattern.compile("(?i)<opml");
  private static final Pattern ROOT_END = Pattern.compile("(?i)</opml");
  private static final Pattern ATTRIBUTE_START =
      Pattern.compile("(?<![\\w:.-])([\\w:.-]++)\\s*+=\\s*+([\"'])");
  private static final Pattern ATTRIBUTE_END =
      Pattern.compile("\\s*+(?:[\\w:.-]++\\s*+=\\s*+[\"']|/?\\s*+>\\s*+$|$)");
  private static final Pattern LOOSE_URL =
      Pattern.compile("(?i)\\bxmlUrl\\s*+=\\s*+[\"'“]?+([^\\s\"'”<>]++)(?=[\\s\"'”>])");

  private final FeedListBuilder entries;

  /** The topic inside each open outline, the innermost first. */
  private final Deque<Optional<String>> topics = new ArrayDeque<>();

  private OpmlReader(FeedListBuilder entries) {
    this.entries = entries;
  }

  static void read(String text, FeedListBuilder entries) throws UnreadableListException {
    OpmlReader reader = new OpmlReader(entries);
    Matcher boundary = BOUNDARY.matcher(text);
    int line = 1;
    int counted = 0;
    int at = 0;
    while (boundary.find(at)) {
      at = boundary.end();
      for (; counted < at; counted++) {
        line += text.charAt(counted) == '\n' ? 1 : 0;
      }
      if (boundary.group(1) != null) {
        boolean last = !boundary.find();
        String tag = text.substring(at, last ? text.length() : boundary.start());
        reader.open(line, tag, last || (boundary.group(1) == null && boundary.group(3) == null));
      } else if (boundary.group(2) != null) {
        reader.topics.poll();
      } else if (boundary.group(3) != null) {
        int end = text.indexOf("-->", at);
        if (end < 0) {
          entries.reject(line, "a comment is never closed, so the rest of the file was not read");
          return;
        }
        at = end;
      }
    }
    if (ROOT_START.matcher(text).find() && !ROOT_END.matcher(text).find()) {
      entries.warn(line, "no </opml> follows, so the file may have been cut short");
    }
  }

  /**
   * Reads an outline's start tag.
   *
   * @param endFollows whether an end tag comes before any other outline
   */
  private void open(int line, String tag, boolean endFollows) throws UnreadableListException {
    Map<String, String> attributes = attributes(tag);
    String title = firstOf(attributes, "title", "text");
    String url = xmlUrlOf(attributes, tag);
    Optional<String> folder = topics.isEmpty() ? Optional.empty() : topics.getFirst();
    boolean staysOpen = !tag.substring(0, Math.max(0, tag.lastIndexOf('>'))).strip().endsWith("/");
    boolean leaf = !staysOpen || endFollows;
    if (url.isEmpty() && (leaf || isFeedType(attributes))) {
      url = firstOf(attributes, "url");
    }
    if (includesAnotherList(attributes, url)) {
      reject(line, title, "points to another list; import that one too");
    } else if (!url.isEmpty()) {
      entries.add(line, url, title, folder.or(() -> category(attributes)).orElse(null));
    } else if (leaf) {
      reject(line, title, "has no xmlUrl");
    }
    if (staysOpen) {
      if (topics.size() == MAX_DEPTH) {
        throw new UnreadableListException(
            "line " + line + ": outlines are nested more than " + MAX_DEPTH + " deep");
      }
      topics.push(url.isEmpty() ? TopicNames.of(title).or(() -> folder) : folder);
    }
  }

  private void reject(int line, String title, String why) throws UnreadableListException {
    entries.reject(line, "the outline " + FeedListBuilder.quoted(title) + " " + why);
  }

  /** OPML 2.0 includes a list with the type include, or with a link whose URL ends in .opml. */
  private static boolean includesAnotherList(Map<String, String> attributes, String url) {
    String type = firstOf(attributes, "type").toLowerCase(Locale.ROOT);
    return !url.isEmpty()
        && (type.equals("include")
            || (type.equals("link") && url.toLowerCase(Locale.ROOT).endsWith(".opml")));
  }

  private static String xmlUrlOf(Map<String, String> attributes, String tag) {
    String url = firstOf(attributes, "xmlurl");
    if (!url.isEmpty()) {
      return url;
    }
    Matcher loose = LOOSE_URL.matcher(tag);
    return loose.find() ? PlainText.decodeReferences(loose.group(1)) : "";
  }

  private static boolean isFeedType(Map<String, String> attributes) {
    return firstOf(attributes, "type").matches("(?i)rss|atom|link");
  }

  /** Reads the last part of the first path in OPML 2's {@code category="/News/Tech,/Daily"}. */
  private static Optional<String> category(Map<String, String> attributes) {
    String path = firstOf(attributes, "category").split(",", 2)[0];
    return TopicNames.of(path.substring(path.lastIndexOf('/') + 1));
  }

  private static Map<String, String> attributes(String tag) {
    Map<String, String> attributes = new HashMap<>();
    Matcher start = ATTRIBUTE_START.matcher(tag);
    Matcher end = ATTRIBUTE_END.matcher(tag);
    int at = 0;
    while (start.find(at)) {
      String quote = start.group(2);
      int first = tag.indexOf(quote, start.end());
      int close = first;
      while (close >= 0 && !end.region(close + 1, tag.length()).lookingAt()) {
        close = tag.indexOf(quote, close + 1);
      }
      if (first >= 0) {
        String value = tag.substring(start.end(), close < 0 ? first : close);
        attributes.putIfAbsent(start.group(1).toLowerCase(Locale.ROOT), value);
      }
      if (close < 0) {
        break;
      }
      at = close + 1;
    }
    return attributes;
  }

  private static String firstOf(Map<String, String> attributes, String... names) {
    for (String name : names) {
      String value = attributes.getOrDefault(name, "");
      if (!value.isBlank()) {
        return PlainText.decodeReferences(value).strip();
      }
    }
    return "";
  }
}
