package dev.penstock.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.reports.internal.chapter.AnalysisModel;
import dev.penstock.reports.internal.chapter.ChapterFinder;
import dev.penstock.reports.internal.figures.Figures;
import dev.penstock.reports.internal.figures.ReportIdentity;
import dev.penstock.reports.internal.pdf.PdfReader;
import dev.penstock.reports.internal.pdf.ReportText;
import dev.penstock.reports.internal.pdf.TextRange;
import dev.penstock.testing.SharedData;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Measures on public reports, and prints the figures that docs/reports.md gives. */
class ReportQualityTest {
  private static List<Labelled> reports;

  private record Labelled(
      ReportText text,
      ReportIdentity identity,
      int firstPage,
      int lastPage,
      BigDecimal revenue,
      BigDecimal netProfit) {}

  @BeforeAll
  static void readReports() throws IOException {
    reports =
        Files.readAllLines(SharedData.require("data/reports/expected.tsv")).parallelStream()
            .filter(row -> !row.startsWith("file\t"))
            .map(row -> labelled(row.split("\t", -1)))
            .toList();
  }

  @Test
  void findsTheChapterOfACompanyThatTheModelHasNotSeen() {
    PageCounts withHeadings = new PageCounts();
    PageCounts scoresAlone = new PageCounts();
    for (Optional<String> code :
        reports.stream().map(report -> report.identity().code()).distinct().toList()) {
      AnalysisModel model =
          train(reports.stream().filter(other -> !other.identity().code().equals(code)).toList());
      for (Labelled report : reports) {
        if (report.identity().code().equals(code)) {
          List<Float> scores = scores(model, report.text());
          withHeadings.add(report, ChapterFinder.in(report.text(), scores));
          scoresAlone.add(report, ChapterFinder.byScoresAlone(report.text(), scores));
        }
      }
    }

    System.out.printf("page F1 %.3f; with no headings %.3f%n", withHeadings.f1(), scoresAlone.f1());
    assertThat(withHeadings.f1()).isGreaterThanOrEqualTo(0.9);
    assertThat(scoresAlone.f1()).isGreaterThanOrEqualTo(0.8);
  }

  @Test
  void readsEveryCompanyYearAndFigureExactly() {
    for (Labelled report : reports) {
      Figures figures = Figures.of(report.text(), report.identity().year().orElseThrow());

      assertThat(ReportIdentity.of(report.text())).isEqualTo(report.identity());
      assertThat(figures.revenue().orElseThrow()).isEqualByComparingTo(report.revenue());
      assertThat(figures.netProfit().orElseThrow()).isEqualByComparingTo(report.netProfit());
    }
  }

  @Test
  void guessesNothingOfAnAmericanReport() {
    ReportText text = read("en-apple-10k-2024.pdf");

    assertThat(ChapterFinder.in(text, scores(AnalysisModel.builtIn(), text))).isEmpty();
    assertThat(ReportIdentity.of(text).code()).isEmpty();
    assertThat(Figures.of(text, 2024)).isEqualTo(new Figures(Optional.empty(), Optional.empty()));
  }

  @Test
  void theShippedModelIsWhatTheseReportsTrain() throws IOException {
    Path rebuilt = Path.of("target", "analysis.model");
    train(reports).classifier().write(Files.newOutputStream(rebuilt));

    try (InputStream fresh = new GZIPInputStream(Files.newInputStream(rebuilt));
        InputStream shipped =
            new GZIPInputStream(AnalysisModel.class.getResourceAsStream("analysis.model"))) {
      assertThat(shipped)
          .withFailMessage("The shipped model is out of date: replace it with %s", rebuilt)
          .hasBinaryContent(fresh.readAllBytes());
    }
  }

  /** Trains a model, leaving out segments that lie partly inside and partly outside the chapter. */
  private static AnalysisModel train(List<Labelled> examples) {
    List<String> analysis = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (Labelled report : examples) {
      ReportText text = report.text();
      for (TextRange segment : text.segments()) {
        int first = text.pageAt(segment.start());
        int last = text.pageAt(segment.end() - 1);
        if (first >= report.firstPage() && last <= report.lastPage()) {
          analysis.add(segment.of(text.whole()));
        } else if (last < report.firstPage() || first > report.lastPage()) {
          others.add(segment.of(text.whole()));
        }
      }
    }
    return AnalysisModel.train(analysis, others);
  }

  private static List<Float> scores(AnalysisModel model, ReportText text) {
    return text.segments().stream().map(segment -> model.score(segment.of(text.whole()))).toList();
  }

  private static Labelled labelled(String[] row) {
    return new Labelled(
        read(row[0]),
        new ReportIdentity(
            Optional.of(row[2]), Optional.of(row[1]), Optional.of(Integer.valueOf(row[3]))),
        Integer.parseInt(row[5]),
        Integer.parseInt(row[6]),
        new BigDecimal(row[8]),
        new BigDecimal(row[9]));
  }

  private static ReportText read(String file) {
    try {
      return PdfReader.read(SharedData.require("data/reports/" + file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class PageCounts {
    private int labelled;
    private int found;
    private int both;

    void add(Labelled report, Optional<TextRange> chapter) {
      labelled += report.lastPage() - report.firstPage() + 1;
      if (chapter.isPresent()) {
        int first = report.text().pageAt(chapter.get().start());
        int last = report.text().pageAt(chapter.get().end() - 1);
        found += last - first + 1;
        both +=
            Math.max(
                0, Math.min(last, report.lastPage()) - Math.max(first, report.firstPage()) + 1);
      }
    }

    double f1() {
      return 2.0 * both / (labelled + found);
    }
  }
}
