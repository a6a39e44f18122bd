package dev.penstock.reports.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import dev.penstock.pipe.Call;
import dev.penstock.pipe.CallContext;
import dev.penstock.reports.internal.chapter.AnalysisModel;
import dev.penstock.reports.internal.folder.ReportFolder;
import dev.penstock.schemas.reports.ReportFile;
import dev.penstock.schemas.reports.ReportSegment;
import dev.penstock.schemas.reports.ScoredReport;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads one segment from the folder, and classifies it. */
record ScoreSegment(ReportFolder folder, AnalysisModel model)
    implements Call<ReportSegment, ReportSegment> {
  @Override
  public ReportSegment call(ReportSegment segment, CallContext context) throws IOException {
    ReportFile file = segment.getFile();
    if (file.getProblem() != null) {
      return segment;
    }
    byte[] text =
        MoreFiles.asByteSource(folder.text(file.getSha256()))
            .slice(segment.getStart(), segment.getEnd() - segment.getStart())
            .read();
    float score = model.score(new String(text, UTF_8));
    return new ReportSegment(file, segment.getStart(), segment.getEnd(), score);
  }

  @Override
  public Optional<ReportSegment> recover(ReportSegment segment, Throwable cause) {
    return Optional.of(new ReportSegment(FailedReports.of(segment.getFile(), cause), 0, 0, 0f));
  }

  /** Joins a report's scored segments. If any segment failed, the whole report gets its problem. */
  static ScoredReport together(List<ReportSegment> segments) {
    ReportFile file =
        segments.stream()
            .map(ReportSegment::getFile)
            .filter(candidate -> candidate.getProblem() != null)
            .findFirst()
            .orElse(segments.get(0).getFile());
    return new ScoredReport(file, segments.stream().map(ReportSegment::getScore).toList());
  }
}
