package dev.penstock.reports.internal.pdf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.reports.SamplePdfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PdfReaderTest {
  private static final byte[] REPORT = SamplePdfs.report("000009", 2021, "1.00", "1.00");

  @TempDir Path folder;

  @Test
  void blankPagesKeepTheirNumbers() throws IOException {
    ReportText text = read(SamplePdfs.of(List.of("", SamplePdfs.ANALYSIS, "", "最后一页", "")));

    assertThat(text.pages()).isEqualTo(5);
    assertThat(text.pageAt(text.whole().indexOf("报告期内"))).isEqualTo(2);
    assertThat(text.pageAt(text.whole().indexOf("最后一页"))).isEqualTo(4);
  }

  @Test
  void textThatIsOverprintedToLookBoldIsReadOnce() throws IOException {
    List<String> page = List.of("营业收入 1,100,000.00\n净利润 1,100.00");

    assertThat(read(SamplePdfs.drawn(page, List.of(31.9, 32.2))).whole())
        .isEqualTo(page.get(0) + "\n\f");
  }

  @Test
  void aPdfThatOnlyRestrictsPrintingIsRead() throws IOException {
    assertThat(read(SamplePdfs.encrypted(REPORT, "")).whole()).isEqualTo(read(REPORT).whole());
  }

  @Test
  void saysWhyAFileGivesNoText() throws IOException {
    refused(SamplePdfs.encrypted(REPORT, "secret"), "encrypted");
    refused(SamplePdfs.of(List.of("1", "", "3")), "scanned");
    refused(Arrays.copyOf(REPORT, REPORT.length / 2), "cut short");
    refused("%PDF-1.4\nnonsense\n%%EOF".getBytes(UTF_8), "damaged");
    refused("<html>Busy</html>".getBytes(UTF_8), "not a PDF");
    refused(new byte[0], "empty");
  }

  @Test
  void refusesWhatIsOverALimit() throws IOException {
    refused(SamplePdfs.packed(65), "64 MB");
    refused(SamplePdfs.of(Collections.nCopies(5001, "")), "5,000 pages");
    refused(SamplePdfs.of(List.of("字".repeat(200_001))), "200,000 on a page");
  }

  @Test
  void segmentsAreWholeLinesOfAbout3000BytesThatCoverTheText() {
    String whole = SamplePdfs.ANALYSIS.repeat(10) + "\f";
    List<String> segments =
        new ReportText(whole).segments().stream().map(s -> s.of(whole)).toList();

    assertThat(String.join("", segments)).isEqualTo(whole);
    assertThat(segments.subList(0, segments.size() - 1))
        .isNotEmpty()
        .allSatisfy(segment -> assertThat(segment.getBytes(UTF_8)).hasSizeBetween(3000, 3200))
        .allMatch(segment -> segment.endsWith("\n"));
  }

  @Test
  void anEndlessLineIsCutBetweenCharacters() {
    String whole = "a" + "𠀀".repeat(3000) + "\f";
    List<TextRange> segments = new ReportText(whole).segments();

    assertThat(segments).hasSizeGreaterThan(2);
    assertThat(
            segments.stream()
                .map(segment -> new String(segment.of(whole).getBytes(UTF_8), UTF_8))
                .collect(joining()))
        .isEqualTo(whole);
  }

  private void refused(byte[] pdf, String reason) {
    assertThatThrownBy(() -> read(pdf))
        .isInstanceOf(UnreadablePdfException.class)
        .hasMessageContaining(reason);
  }

  private ReportText read(byte[] pdf) throws IOException {
    return PdfReader.read(Files.write(folder.resolve("report.pdf"), pdf));
  }
}
