package dev.penstock.reports.internal.figures;

import static java.util.stream.Collectors.joining;

import dev.penstock.reports.internal.pdf.ReportText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A year's revenue and net profit attributable to shareholders, in yuan.
 *
 * <p>They are read from the table of key figures at the front of a report, or else from the
 * consolidated income statement. A figure is accepted only if its row has a known label, the table
 * has a column for the year, and the unit is stated.
 */
public record Figures(Optional<BigDecimal> revenue, Optional<BigDecimal> netProfit) {

  private static final int TABLE_CHARS = 4000;
  private static final int MAX_TABLES = 30;

  /**
   * The largest accepted unit is ten million yuan. Larger units appear in highlights, whose figures
   * are rounded.
   */
  private static final int COARSEST_UNIT = 7;

  private static final Pattern KEY_FIGURES =
      Pattern.compile("(?m)^.{0,20}(?:会计数据|财务(?:数据|指标|概要|摘要)).{0,16}$");
  private static final Pattern INCOME_STATEMENT =
      Pattern.compile("(?m)^.{0,8}合 ?并 ?(?:[及和与].{2,3})?利 ?润 ?表(?: ?\\(续\\))? ?$");
  private static final Pattern END_OF_TABLE = Pattern.compile("分季度|季度主要|母公司利润表|现金流量表 ?\\n");

  private static final Pattern REVENUE = row(wrapping("营业收入") + "(?:合计|总额)?");
  private static final Pattern TOTAL_REVENUE = row(wrapping("营业总收入"));
  private static final Pattern OWNERS_PROFIT =
      row(
          wrapping("归属")
              + "于?\\s{0,2}(?:"
              + wrapping("上市公司", "母公司", "本公司", "本行", "公司", "本集团")
              + ")?(?:"
              + wrapping("普通股")
              + ")?(?:"
              + wrapping("股东", "所有者")
              + ")?的?\\s{0,2}"
              + wrapping("净利")
              + "润?(?:/\\(?净?亏损\\)?)?");
  private static final Pattern PROFIT = row(wrapping("净利润"));

  public static Figures of(ReportText text, int year) {
    String front = ReportIdentity.plain(text.frontPages());
    // If there are no minority shareholders, the plain net profit is the shareholders' net profit.
    boolean whollyOwned = !text.whole().contains("少数股东");
    Figures key = inTables(front, KEY_FIGURES, year, whollyOwned);
    if (key.revenue.isPresent() && key.netProfit.isPresent()) {
      return key;
    }
    Figures statement =
        inTables(ReportIdentity.plain(text.whole()), INCOME_STATEMENT, year, whollyOwned);
    return new Figures(key.revenue.or(statement::revenue), key.netProfit.or(statement::netProfit));
  }

  private static Figures inTables(String text, Pattern title, int year, boolean whollyOwned) {
    List<Table> tables =
        title
            .matcher(text)
            .results()
            .limit(MAX_TABLES)
            .map(found -> new Table(tableAt(text, found), year))
            .toList();
    return new Figures(
        first(tables, List.of(REVENUE, TOTAL_REVENUE)),
        first(tables, whollyOwned ? List.of(OWNERS_PROFIT, PROFIT) : List.of(OWNERS_PROFIT)));
  }

  private static Optional<BigDecimal> first(List<Table> tables, List<Pattern> rows) {
    return tables.stream()
        .flatMap(table -> rows.stream().flatMap(row -> table.amount(row).stream()))
        .findFirst();
  }

  /**
   * Returns a table's text. It starts one line above the title, because the unit can be stated
   * there.
   */
  private static String tableAt(String text, MatchResult title) {
    int start = text.lastIndexOf('\n', title.start() - 2) + 1;
    int limit = Math.min(text.length(), title.end() + TABLE_CHARS);
    int end =
        END_OF_TABLE
            .matcher(text)
            .region(title.end(), limit)
            .results()
            .mapToInt(MatchResult::start)
            .findFirst()
            .orElse(limit);
    return text.substring(Math.max(start, title.start() - 100), end);
  }

  /**
   * Returns a pattern for the part of a row before its amounts: an item number, the label, a
   * footnote mark, any text in brackets (group 1), and a reference to the notes.
   */
  private static Pattern row(String label) {
    return Pattern.compile(
        "(?m)(?<!损益后?的? ?\\n)^ ?(?:[一二三四五六七八]、|\\d[.、]|\\(\\d\\)|其中:|-)? ?"
            + label
            + "(?:(?<=\\p{IsHan})\\(?\\d\\)?(?= [-(\\d]))?"
            + "((?:\\s{0,2}\\((?=[^()]{0,30}\\p{IsHan})[^()]{1,30}\\)){0,2})"
            + "(?:\\s{0,2}(?:附?注释?|[一二三四五六七八九十]{1,2}[、.]?) ?\\(?[\\d一二三四五六七八九十]{1,3}\\)?(?=\\s))?");
  }

  /** Returns a pattern for any of the words, allowing for line breaks inside a narrow cell. */
  private static String wrapping(String... words) {
    return Stream.of(words)
        .map(word -> word.replaceAll("\\p{IsHan}", "$0\\\\s{0,2}"))
        .collect(joining("|"));
  }

  private record Table(String text, int year) {
    Optional<BigDecimal> amount(Pattern row) {
      return row.matcher(text).results().flatMap(found -> amount(found).stream()).findFirst();
    }

    private Optional<BigDecimal> amount(MatchResult row) {
      TableHeader head = new TableHeader(text.substring(0, row.start()));
      List<BigDecimal> cells = withoutNote(RowAmounts.after(text, row.end()));
      Optional<Integer> unit =
          row.group(1).contains("元") ? TableHeader.unitIn(row.group(1)) : head.unit();
      return head.columnOf(year)
          .filter(column -> column < cells.size())
          .flatMap(
              column ->
                  unit.filter(zeros -> zeros <= COARSEST_UNIT)
                      .map(cells.get(column)::movePointRight));
    }

    /**
     * Drops the first cell if it is the number of a note, which an income statement prints before
     * the amounts.
     */
    private List<BigDecimal> withoutNote(List<BigDecimal> cells) {
      boolean note =
          text.contains("附注")
              && cells.size() > 2
              && cells.get(0).toPlainString().matches("-?\\d{1,2}");
      return note ? cells.subList(1, cells.size()) : cells;
    }
  }
}
