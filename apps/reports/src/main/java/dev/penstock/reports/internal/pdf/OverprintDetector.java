package dev.penstock.reports.internal.pdf;

import java.util.HashMap;
import java.util.Map;
import org.apache.pdfbox.text.TextPosition;

/**
 * Detects a character that is drawn a second time in nearly the same place, which is how Chinese
 * PDFs make text bold. PDFBox has such a check, but it keeps sorted trees and takes a sixth of the
 * extraction time.
 */
final class OverprintDetector {
  private static final float CELL_POINTS = 8;

  private final Map<Cell, TextPosition> drawn = new HashMap<>();

  private record Cell(String character, int column, int row) {}

  /** Says whether the character repeats an earlier one on this page. If not, it is remembered. */
  boolean repeats(TextPosition next) {
    String character = next.getUnicode();
    float x = next.getX();
    float y = next.getY();
    float near = Math.min(CELL_POINTS, next.getWidth() / character.length() / 3);
    for (long column = cell(x - near); column <= cell(x + near); column++) {
      for (long row = cell(y - near); row <= cell(y + near); row++) {
        TextPosition earlier = drawn.get(new Cell(character, (int) column, (int) row));
        if (earlier != null
            && Math.abs(earlier.getX() - x) < near
            && Math.abs(earlier.getY() - y) < near) {
          return true;
        }
      }
    }
    drawn.put(new Cell(character, cell(x), cell(y)), next);
    return false;
  }

  void clear() {
    drawn.clear();
  }

  private static int cell(float points) {
    return (int) (points / CELL_POINTS);
  }
}
