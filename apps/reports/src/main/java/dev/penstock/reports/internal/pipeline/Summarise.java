package dev.penstock.reports.internal.pipeline;

import dev.penstock.pipe.Call;
import dev.penstock.pipe.CallContext;
import dev.penstock.reports.internal.chapter.ChapterFinder;
import dev.penstock.reports.internal.figures.Figures;
import dev.penstock.reports.internal.figures.ReportIdentity;
import dev.penstock.reports.internal.folder.ReportFolder;
import dev.penstock.reports.internal.pdf.ReportText;
import dev.penstock.reports.internal.pdf.TextRange;
import dev.penstock.schemas.reports.ReportFile;
import dev.penstock.schemas.reports.ReportFindings;
import dev.penstock.schemas.reports.ScoredReport;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.Optional;

/** Finds a scored report's chapter and figures, and puts the chapter's text in the folder. */
record Summarise(ReportFolder folder) implements Call<ScoredReport, ReportFindings> {
  @Override
  public ReportFindings call(ScoredReport report, CallContext context) throws IOException {
    ReportFile file = report.getFile();
    ReportFindings.Builder findings = ReportFindings.newBuilder().setFile(file);
    if (file.getProblem() != null) {
      return findings.build();
    }
    ReportText text = new ReportText(Files.readString(folder.text(file.getSha256())));
    if (report.getScores().size() != text.segments().size()) {
      throw new IOException("some of its segments were not classified in time");
    }
    findings.setPages(text.pages());

    ReportIdentity identity = ReportIdentity.of(text);
    identity.code().ifPresent(findings::setCode);
    identity.company().ifPresent(findings::setCompany);
    identity.year().ifPresent(findings::setYear);

    if (identity.year().isPresent()) {
      Figures figures = Figures.of(text, identity.year().get());
      figures.revenue().map(BigDecimal::toPlainString).ifPresent(findings::setRevenue);
      figures.netProfit().map(BigDecimal::toPlainString).ifPresent(findings::setNetProfit);
    }

    Optional<TextRange> chapter = ChapterFinder.in(text, report.getScores());
    if (chapter.isPresent()) {
      TextRange range = chapter.get();
      folder.write(folder.analysis(file.getSha256()), range.of(text.whole()));
      findings
          .setAnalysisFirstPage(text.pageAt(range.start()))
          .setAnalysisLastPage(text.pageAt(range.end() - 1));
    }
    return findings.build();
  }

  @Override
  public Optional<ReportFindings> recover(ScoredReport report, Throwable cause) {
    return Optional.of(
        ReportFindings.newBuilder().setFile(FailedReports.of(report.getFile(), cause)).build());
  }
}
