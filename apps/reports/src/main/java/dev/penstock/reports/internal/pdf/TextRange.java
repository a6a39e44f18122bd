package dev.penstock.reports.internal.pdf;

/** The characters of a text from {@code start} up to, but not including, {@code end}. */
public record TextRange(int start, int end) {
  public int length() {
    return end - start;
  }

  public String of(String text) {
    return text.substring(start, end);
  }
}
