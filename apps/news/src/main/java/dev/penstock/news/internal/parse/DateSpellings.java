package dev.penstock.news.internal.parse;

import com.google.common.base.Strings;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the local spellings of a month or a time of day in the form that {@link Dates} reads.
 */
final class DateSpellings {
  private static final List<String> HAN_NUMBERS =
      List.of("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二");

  /** A date that marks its year is left alone, because its numbers are in a known order. */
  private static final Pattern NUMBERED_MONTH =
      Pattern.compile("^([^年년]*?)(?<![\\d./-])(1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九])[月월]");

  /** Finnish shortens November to "mar". Only these weekdays are in no neighbouring language. */
  private static final Pattern FINNISH_NOVEMBER = Pattern.compile("^((?:ke|pe|la)\\b.*)\\bmar\\b");

  private static final Pattern CLOCK = Pattern.compile("(?<![\\d+:\u2212-])\\d\\d?:\\d");

  /** The groups of each pattern are the text before the time, its hour, minute and second. */
  private static final List<Pattern> TIMES =
      List.of(
          Pattern.compile(
              "(\\d.*\\D\\d{4}[^\\d+]*\\s|\\d{4}\\D\\d\\d?\\D\\d\\d?[^\\d+]*[\\st])"
                  + "(\\d\\d?)\\.(\\d\\d)(?:\\.(\\d\\d))?(?!\\d)"),
          Pattern.compile(
              "(^|[^\\d.])(\\d\\d?) ?(?:(?:h|uhr|u|uur)(?![a-z])|[時时点點시])"
                  + "(?: ?(\\d\\d?)(?![\\d./-]\\d)(?: ?(?:min|m(?![a-z])|[分분])(?: ?(\\d\\d?)[s秒초])?)?)?"),
          Pattern.compile("(^|[^\\d.])(\\d\\d?)(?= ?[ap]\\.?m\\b)()()"),
          Pattern.compile("(\\bklo? ?\\.? ?)(\\d\\d?)(?![\\d.])()()"));

  private DateSpellings() {}

  /** Takes a date in lower case. */
  static String standard(String date) {
    String text = date.replace('：', ':').replace('\u00A0', ' ').replace('\u202F', ' ');
    text = FINNISH_NOVEMBER.matcher(text).replaceFirst("$1nov");
    text = NUMBERED_MONTH.matcher(text).replaceFirst(found -> "$1 " + month(found.group(2)) + " ");
    for (Pattern time : TIMES) {
      if (!CLOCK.matcher(text).find()) {
        text = time.matcher(text).replaceFirst(DateSpellings::clock);
      }
    }
    return text.replaceFirst("\\b(?:noon|midi)\\b", "12:00");
  }

  private static String month(String number) {
    int han = HAN_NUMBERS.indexOf(number);
    return Month.of(han < 0 ? Integer.parseInt(number) : han + 1).name().toLowerCase(Locale.ROOT);
  }

  private static String clock(MatchResult time) {
    return "$1 $2:" + orZero(time.group(3)) + ":" + orZero(time.group(4)) + " ";
  }

  private static String orZero(@Nullable String digits) {
    return Strings.isNullOrEmpty(digits) ? "0" : digits;
  }
}
