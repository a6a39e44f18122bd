package dev.penstock.node;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads and writes durations in the short form that people use: {@code 500ms}, {@code 30s}, {@code
 * 1h30m}, {@code 7d}.
 *
 * <pre>{@code
 * Duration interval = Durations.parse("1h30m");
 * String text = Durations.format(interval); // "90m"
 * }</pre>
 */
public final class Durations {
  private record Unit(String symbol, long millis) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", 86_400_000),
          new Unit("h", 3_600_000),
          new Unit("m", 60_000),
          new Unit("s", 1_000),
          new Unit("ms", 1));
  private static final Pattern PART =
      Pattern.compile("\\G(\\d{1,9}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d) ?");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  /**
   * Reads a duration of up to a hundred years, to the millisecond. Only zero may lack a unit.
   *
   * @throws IllegalArgumentException if the text is not such a duration
   */
  public static Duration parse(String text) {
    String written = text.strip().toLowerCase(Locale.ROOT);
    if (written.equals("0")) {
      return Duration.ZERO;
    }
    Duration total = Duration.ZERO;
    int end = 0;
    for (Matcher part = PART.matcher(written); part.find(); end = part.end()) {
      String symbol = part.group(2);
      Unit unit = UNITS.stream().filter(u -> u.symbol.equals(symbol)).findAny().orElseThrow();
      BigDecimal millis = new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit.millis));
      total = total.plusMillis(millis.longValue());
      if (total.compareTo(LONGEST) > 0) {
        throw new IllegalArgumentException("'" + text + "' is longer than a hundred years");
      }
    }
    if (end == 0 || end < written.length()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a duration such as 500ms, 30s, 5m, 6h or 7d");
    }
    return total;
  }

  /** Writes a duration in the largest unit that holds it exactly. */
  public static String format(Duration duration) {
    long millis = duration.toMillis();
    if (millis == 0) {
      return "0s";
    }
    Unit unit = UNITS.stream().filter(u -> millis % u.millis == 0).findFirst().orElseThrow();
    return millis / unit.millis + unit.symbol;
  }
}
