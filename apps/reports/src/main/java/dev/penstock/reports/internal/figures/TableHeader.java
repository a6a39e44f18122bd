package dev.penstock.reports.internal.figures;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's unit and the years of its columns from the text above one of its rows. */
final class TableHeader {
  /**
   * Two years count as headings of neighbouring columns only if they are at most this far apart.
   */
  private static final int COLUMN_GAP_CHARS = 40;

  private static final Map<String, Integer> ZEROS =
      Map.of("", 0, "千", 3, "万", 4, "百万", 6, "千万", 7, "亿", 8, "十亿", 9);
  private static final Pattern UNIT =
      Pattern.compile(
          "(?:单\\s?位\\s?[:为均]{0,2}|人\\s?民\\s?币|\\()\\s{0,2}(百\\s?万|千万|十亿|[千万亿])?\\s{0,2}"
              + "(?:([美港欧日])[元币]|元(?!\\s?/))");
  private static final Pattern FOREIGN = Pattern.compile("币种\\s?:\\s?[美港欧日]");
  private static final Pattern YEAR =
      Pattern.compile("(?<![\\d,.])20\\d\\d(?![\\d,]|\\.\\d\\d\\s)");
  private static final Pattern NOT_A_COLUMN =
      Pattern.compile("20\\d\\d ?年? ?年度报告|20\\d\\d ?年?度?\\s{0,2}[比较]\\s{0,2}(?:20\\d\\d)?");
  private static final Pattern THIS_YEAR_FIRST = Pattern.compile("本(?:期|年|报告期)[^上]{0,12}上[期年]");
  private static final Pattern QUARTERS = Pattern.compile("第?一\\s?季\\s?度");

  private final String above;

  TableHeader(String above) {
    this.above = NOT_A_COLUMN.matcher(above).replaceAll("");
  }

  /**
   * Returns the last unit that the text states, as a power of ten of yuan. Returns nothing if no
   * unit is stated, or if it is a foreign currency.
   */
  static Optional<Integer> unitIn(String text) {
    MatchResult last = null;
    for (Matcher unit = UNIT.matcher(text); unit.find(); ) {
      String line = text.substring(text.lastIndexOf('\n', unit.start()) + 1, unit.start());
      last = line.contains("每股") ? last : unit.toMatchResult();
    }
    if (last == null
        || last.group(2) != null
        || FOREIGN.matcher(text).region(last.end(), text.length()).find()) {
      return Optional.empty();
    }
    String scale = last.group(1) == null ? "" : last.group(1).replaceAll("\\s", "");
    return Optional.ofNullable(ZEROS.get(scale));
  }

  Optional<Integer> unit() {
    return unitIn(above);
  }

  /**
   * Returns the index of the column for a whole year, counting from 0. A table of quarters has
   * none.
   */
  Optional<Integer> columnOf(int year) {
    List<Integer> columns = List.of();
    List<Integer> run = new ArrayList<>();
    int lastYearEnd = 0;
    int headEnd = 0;
    for (Matcher found = YEAR.matcher(above); found.find(); lastYearEnd = found.end()) {
      if (found.start() - lastYearEnd > COLUMN_GAP_CHARS) {
        run = new ArrayList<>();
      }
      run.add(Integer.parseInt(found.group()));
      if (run.stream().distinct().count() > 1) {
        columns = run;
        headEnd = found.end();
      }
    }
    if (QUARTERS.matcher(above).region(headEnd, above.length()).find()) {
      return Optional.empty();
    }
    if (columns.isEmpty()) {
      return THIS_YEAR_FIRST.matcher(above).find() ? Optional.of(0) : Optional.empty();
    }
    return position(columns, year);
  }

  /**
   * Finds the year's column among the years of the header, which may fall or rise. A sentence just
   * above the header can put other years at the front of the list, so the direction is judged from
   * its end.
   */
  private static Optional<Integer> position(List<Integer> years, int year) {
    int last = years.size() - 1;
    if (years.get(last) < year) {
      return years.contains(year) ? Optional.of(0) : Optional.empty();
    }
    int first = last;
    while (first > 0 && years.get(first - 1) == years.get(first) - 1) {
      first--;
    }
    boolean rising = first == 0 || (last - first >= 2 && years.get(first - 1) == year);
    return rising && years.get(last) == year ? Optional.of(last - first) : Optional.empty();
  }
}
