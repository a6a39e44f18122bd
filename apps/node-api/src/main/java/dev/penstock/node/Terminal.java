package dev.penstock.node;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Makes untrusted text safe to print, so that it cannot send escape sequences to a terminal.
 *
 * <pre>{@code
 * out.println(Terminal.line(title));
 * Terminal.table(out, List.of("ID", "TITLE"), List.of(List.of(id, title)));
 * }</pre>
 */
public final class Terminal {
  private static final Pattern BREAKS = Pattern.compile("[\\t\\v]+");
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]");
  private static final Pattern WIDE =
      Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\uff01-\\uff60]");

  private Terminal() {}

  /**
   * Returns {@code text} on one line, with control characters written as JSON escapes. If the text
   * is JSON on one line, the result is therefore the same JSON value.
   */
  public static String line(String text) {
    return CONTROLS
        .matcher(BREAKS.matcher(text).replaceAll(" "))
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  /** Prints aligned columns, passing every cell through {@link #line}. */
  public static void table(PrintWriter out, List<String> header, List<List<String>> rows) {
    List<List<String>> lines = new ArrayList<>(List.of(header));
    rows.forEach(row -> lines.add(row.stream().map(Terminal::line).toList()));
    int[] widths = new int[header.size()];
    for (List<String> cells : lines) {
      for (int column = 0; column < cells.size(); column++) {
        widths[column] = Math.max(widths[column], width(cells.get(column)));
      }
    }
    for (List<String> cells : lines) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < cells.size(); column++) {
        String cell = cells.get(column);
        line.append(cell).append(" ".repeat(widths[column] - width(cell) + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length()) + (int) WIDE.matcher(cell).results().count();
  }
}
