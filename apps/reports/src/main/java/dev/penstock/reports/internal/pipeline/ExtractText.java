package dev.penstock.reports.internal.pipeline;

import com.google.common.base.Utf8;
import dev.penstock.pipe.Call;
import dev.penstock.pipe.CallContext;
import dev.penstock.reports.internal.folder.ReportFolder;
import dev.penstock.reports.internal.pdf.PdfReader;
import dev.penstock.reports.internal.pdf.ReportText;
import dev.penstock.reports.internal.pdf.TextRange;
import dev.penstock.schemas.reports.ExtractedReport;
import dev.penstock.schemas.reports.ReportFile;
import dev.penstock.schemas.reports.ReportSegment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Extracts a PDF's text into the report folder, and returns where each of its segments ends. */
record ExtractText(ReportFolder folder) implements Call<ReportFile, ExtractedReport> {
  @Override
  public ExtractedReport call(ReportFile file, CallContext context) throws IOException {
    if (file.getProblem() != null) {
      return unread(file);
    }
    ReportText text = text(file.getSha256());
    List<Integer> ends = new ArrayList<>();
    int end = 0;
    for (TextRange segment : text.segments()) {
      end += Utf8.encodedLength(segment.of(text.whole()));
      ends.add(end);
    }
    return new ExtractedReport(file, ends);
  }

  @Override
  public Optional<ExtractedReport> recover(ReportFile file, Throwable cause) {
    return Optional.of(unread(FailedReports.of(file, cause)));
  }

  static Stream<ReportSegment> segments(ExtractedReport report) {
    List<Integer> ends = report.getSegmentEnds();
    return IntStream.range(0, ends.size())
        .mapToObj(
            i ->
                new ReportSegment(report.getFile(), i == 0 ? 0 : ends.get(i - 1), ends.get(i), 0f));
  }

  /**
   * Gives a failed report one empty segment, so that the report and its problem still reach the
   * merge.
   */
  private static ExtractedReport unread(ReportFile file) {
    return new ExtractedReport(file, List.of(0));
  }

  private ReportText text(String sha256) throws IOException {
    Path saved = folder.text(sha256);
    if (Files.exists(saved)) {
      return new ReportText(Files.readString(saved));
    }
    ReportText text = PdfReader.read(folder.pdf(sha256));
    folder.write(saved, text.whole());
    return text;
  }
}
