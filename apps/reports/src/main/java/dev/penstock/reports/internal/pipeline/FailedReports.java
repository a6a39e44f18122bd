package dev.penstock.reports.internal.pipeline;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.penstock.schemas.reports.ReportFile;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.TimeoutException;

/**
 * Marks a report with the reason why it failed. The report then goes on through the pipeline, so
 * that the job's result can name it.
 */
final class FailedReports {
  private static final int MAX_CHARS = 200;

  private FailedReports() {}

  static ReportFile of(ReportFile file, Throwable cause) {
    return ReportFile.newBuilder(file)
        .setProblem(Ascii.truncate(reason(cause), MAX_CHARS, "…"))
        .build();
  }

  private static String reason(Throwable cause) {
    if (cause instanceof NoSuchFileException) {
      return "it is not in the report folder; give every node the same --report-folder";
    }
    if (cause instanceof TimeoutException) {
      return "reading it took too long";
    }
    return requireNonNullElse(cause.getMessage(), cause.toString());
  }
}
