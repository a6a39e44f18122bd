package dev.penstock.reports.internal.figures;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the amounts in a table row. An amount that a narrow cell has wrapped over several lines is
 * joined again.
 */
final class RowAmounts {
  private static final int MAX_CELLS = 8;
  private static final int MAX_CHARS = 400;

  /** No cell is narrower than this, so a shorter number at the end of a line was not wrapped. */
  private static final int LEAST_WRAPPED_CHARS = 5;

  private static final Pattern PIECE = Pattern.compile("\\G(\\s*)([-−–(\\d,.)]+)(?=\\s|\\z)");
  private static final Pattern AMOUNT =
      Pattern.compile("[-−–]?(?:\\d{1,3}(?:,\\d{3})+|\\d+)(?:\\.\\d+)?|\\([\\d,]+(?:\\.\\d+)?\\)");
  private static final Pattern START_OF_AMOUNT =
      Pattern.compile("[-−–(]?\\d{1,3}(?:(?:,\\d{3})*,\\d{0,2}|(?:,\\d{3})+(?:\\.\\d{0,2})?\\)?)");

  private RowAmounts() {}

  /**
   * Returns the amounts that follow {@code offset}, stopping at the first text that is not an
   * amount.
   */
  static List<BigDecimal> after(String text, int offset) {
    List<String> cells = new ArrayList<>();
    Matcher piece = PIECE.matcher(text).region(offset, Math.min(text.length(), offset + MAX_CHARS));
    while (cells.size() <= MAX_CELLS && piece.find()) {
      int last = cells.size() - 1;
      if (last >= 0
          && piece.group(1).contains("\n")
          && continues(cells.get(last), piece.group(2))) {
        cells.set(last, cells.get(last) + piece.group(2));
      } else {
        cells.add(piece.group(2));
      }
    }
    return cells.stream().takeWhile(AMOUNT.asMatchPredicate()).map(RowAmounts::valueOf).toList();
  }

  private static boolean continues(String cell, String next) {
    return (cell.length() >= LEAST_WRAPPED_CHARS || "-−–(".contains(cell))
        && START_OF_AMOUNT.matcher(cell + next).matches();
  }

  private static BigDecimal valueOf(String amount) {
    BigDecimal size = new BigDecimal(amount.replaceAll("[^\\d.]", ""));
    return Character.isDigit(amount.charAt(0)) ? size : size.negate();
  }
}
