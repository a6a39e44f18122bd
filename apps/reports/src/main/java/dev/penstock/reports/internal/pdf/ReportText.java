package dev.penstock.reports.internal.pdf;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A report's text, with its pages and segments. */
public final class ReportText {
  public static final char PAGE_END = '\f';

  private static final int FRONT_PAGES = 30;
  private static final int SEGMENT_BYTES = 3000;

  /** A segment may grow by this many bytes so that it ends at the end of a line. */
  private static final int SLACK_BYTES = 500;

  private final String text;
  private final int[] pageEnds;

  /** Takes text in which each page ends with {@link #PAGE_END}. */
  public ReportText(String text) {
    this.text = text;
    this.pageEnds =
        IntStream.iterate(
                text.indexOf(PAGE_END), end -> end >= 0, end -> text.indexOf(PAGE_END, end + 1))
            .toArray();
  }

  public String whole() {
    return text;
  }

  public int pages() {
    return pageEnds.length;
  }

  /** Returns the number of the page that a character is on. The first page is 1. */
  public int pageAt(int offset) {
    int found = Arrays.binarySearch(pageEnds, offset);
    return found >= 0 ? found + 1 : -found;
  }

  public int startOfPage(int page) {
    return page == 1 ? 0 : pageEnds[page - 2] + 1;
  }

  /** Returns the first 30 pages, where a report names its company and lists its key figures. */
  public String frontPages() {
    return pages() <= FRONT_PAGES ? text : text.substring(0, startOfPage(FRONT_PAGES + 1));
  }

  /**
   * Splits the whole text into segments of about 3,000 bytes of UTF-8, at line ends where possible.
   */
  public List<TextRange> segments() {
    List<TextRange> segments = new ArrayList<>();
    int start = 0;
    int bytes = 0;
    for (int end = 1; end <= text.length(); end++) {
      char last = text.charAt(end - 1);
      bytes += last < 0x80 ? 1 : last < 0x800 || Character.isSurrogate(last) ? 2 : 3;
      boolean full = bytes >= SEGMENT_BYTES + (last == '\n' ? 0 : SLACK_BYTES);
      if ((full && !Character.isHighSurrogate(last)) || end == text.length()) {
        segments.add(new TextRange(start, end));
        start = end;
        bytes = 0;
      }
    }
    return segments;
  }
}
