package dev.penstock.reports.internal.chapter;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A short line that begins with a number, such as {@code 第三节 管理层讨论与分析}.
 *
 * @param offset where the line starts in the report's text
 * @param style the form of the numbering without its number: {@code 第节}, {@code 、} or {@code 1.}
 */
record Heading(int offset, String style, int number, String title) {
  private static final String DIGITS = "一二三四五六七八九";

  /**
   * A title must be Chinese up to the end of its line. That excludes a table of contents, whose
   * lines end in page numbers.
   */
  private static final Pattern LINE =
      Pattern.compile(
          "\\h{0,80}+(?:第\\h?(?<chapter>[一二三四五六七八九十]{1,3}|\\d{1,2})\\h?(?<unit>[节章]|部分)"
              + "[、:：]?\\h{0,20}+\\n?"
              + "|(?<listed>[一二三四五六七八九十]{1,3})\\h?、"
              + "|(?<arabic>\\d{1,2})\\h?[.．、])"
              + "(?<title>[\\u4e00-\\u9fff\\h、（）()]{2,60}+)(?:\\n|\\f|\\z)");

  static List<Heading> in(String text) {
    List<Heading> headings = new ArrayList<>();
    Matcher line = LINE.matcher(text);
    int start = 0;
    do {
      while (start < text.length() && text.charAt(start) == '\f') {
        start++;
      }
      if (line.region(start, text.length()).lookingAt()) {
        headings.add(of(line));
      }
      start = text.indexOf('\n', start) + 1;
    } while (start > 0);
    return headings;
  }

  boolean isChapter() {
    return style.startsWith("第");
  }

  boolean follows(Heading earlier) {
    return style.equals(earlier.style) && number == earlier.number + 1;
  }

  private static Heading of(Matcher line) {
    String title = line.group("title").replaceAll("\\h", "");
    if (line.group("chapter") != null) {
      return new Heading(
          line.start(), "第" + line.group("unit"), valueOf(line.group("chapter")), title);
    }
    return line.group("listed") != null
        ? new Heading(line.start(), "、", valueOf(line.group("listed")), title)
        : new Heading(line.start(), "1.", valueOf(line.group("arabic")), title);
  }

  private static int valueOf(String numeral) {
    if (Character.isDigit(numeral.charAt(0))) {
      return Integer.parseInt(numeral);
    }
    int units = DIGITS.indexOf(numeral.charAt(numeral.length() - 1)) + 1;
    int tens = numeral.contains("十") ? Math.max(1, DIGITS.indexOf(numeral.charAt(0)) + 1) : 0;
    return 10 * tens + units;
  }
}
