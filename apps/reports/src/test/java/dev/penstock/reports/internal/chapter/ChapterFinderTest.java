package dev.penstock.reports.internal.chapter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.reports.SamplePdfs;
import dev.penstock.reports.internal.pdf.ReportText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChapterFinderTest {
  private static final AnalysisModel MODEL = AnalysisModel.builtIn();
  private static final String ANALYSIS = SamplePdfs.ANALYSIS.repeat(6);
  private static final String OTHER = SamplePdfs.GOVERNANCE.repeat(6);
  private static final String HEADER = "示例股份有限公司 2021 年年度报告全文\n12\n";

  @ParameterizedTest
  @CsvSource({
    "第三节 管理层讨论与分析, 第四节 公司治理",
    "第九章  经营情况讨论及分析, 第十章 重要事项",
    "'第3节\n管理层讨论与分析', 第4节 重要事项",
    "第四节 董事会报告, 第五节 重要事项",
    "五、管理层讨论与分析, 六、重要事项",
    "1. 管理层讨论与分析, 2．公司投资情况"
  })
  void headingsGiveTheExactPages(String first, String next) {
    assertThat(
            pages(
                OTHER,
                ANALYSIS,
                HEADER + first + "\n" + ANALYSIS,
                ANALYSIS + OTHER,
                HEADER + next + "\n" + OTHER))
        .isEqualTo("3-4");
  }

  @Test
  void aPageThatTheChapterSharesCounts() {
    assertThat(pages(OTHER + "第三节 管理层讨论与分析\n", ANALYSIS, ANALYSIS + "第四节 公司治理\n", OTHER))
        .isEqualTo("1-3");
  }

  @Test
  void theContentsAndCrossReferencesAreNotTheChapter() {
    assertThat(
            pages(
                "第三节 管理层讨论与分析 ...... 3\n第四节 公司治理 ...... 4\n",
                "详见\n第三节 管理层讨论与分析\n" + OTHER,
                "第三节 管理层讨论与分析\n" + ANALYSIS + ANALYSIS,
                "第四节 公司治理\n" + OTHER))
        .isEqualTo("3-3");
  }

  @Test
  void withNoHeadingsTheClassifierFindsItToWithinAPage() {
    assertThat(pages(OTHER, OTHER, ANALYSIS, ANALYSIS, ANALYSIS, OTHER, OTHER))
        .matches("[23]-[56]");
  }

  @Test
  void aDocumentWithNoAnalysisHasNoChapter() {
    assertThat(pages(OTHER, "Management's discussion and analysis\n", OTHER)).isEqualTo("none");
  }

  private static String pages(String... pages) {
    ReportText text = new ReportText(String.join("\f", pages) + "\f");
    List<Float> scores =
        text.segments().stream().map(segment -> MODEL.score(segment.of(text.whole()))).toList();
    return ChapterFinder.in(text, scores)
        .map(range -> text.pageAt(range.start()) + "-" + text.pageAt(range.end() - 1))
        .orElse("none");
  }
}
