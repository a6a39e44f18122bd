package dev.penstock.reports.internal.figures;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.CharMatcher;
import dev.penstock.reports.internal.pdf.ReportText;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The company and the year that a report is about.
 *
 * @param code the six-digit stock code
 * @param company the short name under which the company is listed, or else its full name
 */
public record ReportIdentity(
    Optional<String> code, Optional<String> company, Optional<Integer> year) {

  private static final int COVER_CHARS = 200;
  private static final String NUMERALS = "〇一二三四五六七八九";

  private static final Pattern CODE =
      Pattern.compile("(?:股票|证券|公司|A ?股)代[码号][\\s:]{0,4}(?:A ?股[ :]{0,2})?(\\d{6})(?!\\d)");
  private static final Pattern SHORT_NAME =
      Pattern.compile(
          "(?m)(?<!变更前)(?:股票|证券|公司|A ?股)简称(?: ?: ?| |\\n)(?!股票|证券代|变更|[(指])"
              + "([*\\p{L}][\\p{L}\\d *-]{1,15}?) ?(?:$|[、,;(/]|(?:A ?股)?(?:股票|证券|公司)代)");

  /**
   * Matches a row of the listing table in Shanghai reports, such as {@code A股 上海证券交易所 贵州茅台 600519}.
   */
  private static final Pattern LISTING =
      Pattern.compile(
          "证券交易所\\s{0,2}(?:[科创主]\\S{0,2}板)?\\s{1,2}([*\\p{L}][\\p{L} ]{1,11}?) (\\d{6})(?!\\d)");

  private static final Pattern FULL_NAME = Pattern.compile("([\\p{IsHan}()]{2,30}股份有限公司)");
  private static final Pattern YEAR =
      Pattern.compile("(20\\d\\d|二[〇零○O0][〇零○O0一二三四五六七八九]{2})(?:年?年度报告|年报)");
  private static final Pattern INTERIM = Pattern.compile("(?:半年度?|季度|中期)报告");
  private static final CharMatcher SPACE = CharMatcher.whitespace();

  public static ReportIdentity of(ReportText text) {
    String front = plain(text.frontPages());
    return new ReportIdentity(
        first(CODE, 1, front).or(() -> first(LISTING, 2, front)),
        first(SHORT_NAME, 1, front)
            .or(() -> first(LISTING, 1, front))
            .or(() -> first(FULL_NAME, 1, front))
            .map(SPACE::removeFrom),
        year(SPACE.removeFrom(front)));
  }

  /**
   * Normalises text for matching. Full-width characters become ordinary ones, each page ends with a
   * line break, and runs of spaces become one space.
   */
  static String plain(String text) {
    return CharMatcher.anyOf(" \t\r")
        .collapseFrom(Normalizer.normalize(text, Normalizer.Form.NFKC), ' ')
        .replace(ReportText.PAGE_END, '\n');
  }

  /**
   * Returns the year that the cover and the page headers name most often. An interim report gives
   * nothing, because it does not cover a year.
   */
  private static Optional<Integer> year(String front) {
    if (INTERIM.matcher(front).region(0, Math.min(front.length(), COVER_CHARS)).find()) {
      return Optional.empty();
    }
    return YEAR
        .matcher(front)
        .results()
        .collect(groupingBy(found -> valueOf(found.group(1)), LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private static int valueOf(String year) {
    return year.chars()
        .map(digit -> Character.isDigit(digit) ? digit - '0' : Math.max(0, NUMERALS.indexOf(digit)))
        .reduce(0, (sum, digit) -> 10 * sum + digit);
  }

  private static Optional<String> first(Pattern pattern, int group, String text) {
    return pattern.matcher(text).results().findFirst().map(found -> found.group(group));
  }
}
