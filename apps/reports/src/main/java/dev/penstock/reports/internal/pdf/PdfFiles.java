package dev.penstock.reports.internal.pdf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Checks a PDF file's size and completeness without parsing it. */
public final class PdfFiles {
  public static final long MAX_BYTES = 200_000_000;
  public static final String TOO_BIG = "it is over the limit of 200 MB";

  private static final int HEAD_BYTES = 1024;
  private static final int TAIL_BYTES = 8192;

  private PdfFiles() {}

  /**
   * Throws unless the file is a complete PDF. PDFBox would read a truncated file without reporting
   * it.
   */
  public static void checkWhole(Path file) throws IOException {
    ByteSource bytes = MoreFiles.asByteSource(file);
    long size = bytes.size();
    if (size > MAX_BYTES) {
      throw new UnreadablePdfException(TOO_BIG);
    }
    if (!holds(bytes.slice(0, HEAD_BYTES), "%PDF-")) {
      throw new UnreadablePdfException(size == 0 ? "it is empty" : "it is not a PDF");
    }
    if (!holds(bytes.slice(Math.max(0, size - TAIL_BYTES), TAIL_BYTES), "%%EOF")) {
      throw new UnreadablePdfException("it is damaged: the file is cut short");
    }
  }

  private static boolean holds(ByteSource bytes, String mark) throws IOException {
    return bytes.asCharSource(ISO_8859_1).read().contains(mark);
  }
}
