package dev.penstock.reports.internal.collect;

import dev.penstock.reports.internal.folder.ReportFolder;
import dev.penstock.reports.internal.pdf.PdfFiles;
import dev.penstock.schemas.reports.ReportFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Copies local PDFs into the report folder before a job is submitted. A job never names a path,
 * because another node could not read it, and because a remote caller must not choose which files a
 * node opens.
 */
public final class LocalFiles {
  private LocalFiles() {}

  /** Copies a PDF. The result has either its SHA-256 or the reason why it could not be copied. */
  public static ReportFile copy(Path pdf, ReportFolder folder) {
    String name = pdf.toString();
    if (!Files.isReadable(pdf)) {
      String problem = Files.exists(pdf) ? "permission denied" : "there is no such file";
      return new ReportFile(name, null, null, problem);
    }
    try {
      PdfFiles.checkWhole(pdf);
      return new ReportFile(name, null, folder.add(draft -> copyContent(pdf, draft)), null);
    } catch (IOException e) {
      return new ReportFile(name, null, null, String.valueOf(e.getMessage()));
    }
  }

  /** Copies only the bytes, because copying the file would also copy a read-only mode. */
  private static void copyContent(Path pdf, Path draft) throws IOException {
    try (OutputStream out = Files.newOutputStream(draft)) {
      Files.copy(pdf, out);
    }
  }
}
