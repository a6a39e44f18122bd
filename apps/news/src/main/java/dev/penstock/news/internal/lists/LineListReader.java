package dev.penstock.news.internal.lists;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a list with a feed on each line: a URL, or a JSON object. */
final class LineListReader {
  private static final int LINE_CHARS = 65_536;

  /** Matches blanks, and the separators that a spreadsheet's empty cells leave on a line. */
  private static final CharMatcher PADDING = FeedListBuilder.BLANK.or(CharMatcher.anyOf(",;"));

  private static final CharMatcher QUOTES = CharMatcher.anyOf("\"'<>“”‘’");
  private static final Pattern BULLET = Pattern.compile("^(?:[-*•]|\\d{1,6}[.)])\\s+");
  private static final Pattern LABELLED = Pattern.compile("[^/#]*\\s(https?://\\S++)");
  private static final Pattern REMARK = Pattern.compile(" *+(?:[\\t\"(]|[-–|] )");

  /** Matches what may be the start of a table's next cell, although a URL may have it too. */
  private static final Pattern NEXT_CELL = Pattern.compile("(?<!&amp)[,;][\\p{L}\"]");

  private LineListReader() {}

  static void read(String text, FeedListBuilder entries) throws UnreadableListException {
    int number = 0;
    boolean warned = false;
    for (String untrimmed : Splitter.on('\n').split(text)) {
      number++;
      String line = PADDING.trimFrom(untrimmed);
      if (line.isEmpty() || isComment(line) || line.startsWith("```")) {
        continue;
      }
      if (line.length() > LINE_CHARS) {
        entries.reject(number, "the line is longer than " + LINE_CHARS + " characters");
      } else if (line.startsWith("{")) {
        JsonListReader.readLine(number, line, entries);
      } else {
        readUrl(number, line, entries);
        if (!warned
            && FeedListBuilder.BLANK.matchesNoneOf(line)
            && NEXT_CELL.matcher(line).find()) {
          warned = true;
          entries.warn(
              number,
              "this and any line like it is read as one URL; if the file is a table, give it a header such as url,title,topic");
        }
      }
    }
  }

  private static boolean isComment(String text) {
    return text.startsWith("#") || text.startsWith("\"#") || text.startsWith("// ");
  }

  private static void readUrl(int number, String line, FeedListBuilder entries)
      throws UnreadableListException {
    String entry = BULLET.matcher(line).replaceFirst("");
    int gap = FeedListBuilder.BLANK.indexIn(entry);
    Matcher labelled = LABELLED.matcher(entry);
    if (labelled.matches()) {
      entries.add(number, labelled.group(1), null, null);
    } else if (gap < 0 || isRemark(entry.substring(gap))) {
      String word = gap < 0 ? entry : entry.substring(0, gap);
      boolean quoted = QUOTES.matches(word.charAt(0));
      entries.add(number, quoted ? QUOTES.trimFrom(word) : word, null, null);
    } else {
      entries.reject(number, "expected one URL and nothing else: " + FeedListBuilder.quoted(line));
    }
  }

  /**
   * Returns whether the text after a URL is a remark, and not the rest of a URL that has a space.
   */
  private static boolean isRemark(String rest) {
    return isComment(FeedListBuilder.BLANK.trimLeadingFrom(rest))
        || (REMARK.matcher(rest).lookingAt() && !rest.contains("://"));
  }
}
