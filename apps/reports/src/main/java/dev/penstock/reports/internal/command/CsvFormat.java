package dev.penstock.reports.internal.command;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.penstock.node.Terminal;
import dev.penstock.reports.internal.folder.ReportFolder;
import dev.penstock.schemas.reports.CompanyReports;
import dev.penstock.schemas.reports.ReportFindings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints a CSV row for each report. Cells are written so that a spreadsheet does not take text for
 * a formula, a number or a date.
 */
record CsvFormat(ReportFolder folder) implements OutputFormat {
  /** Without this mark, Excel reads the file in the system's encoding and not as UTF-8. */
  private static final char BYTE_ORDER_MARK = '\ufeff';

  private static final List<String> HEADER =
      List.of(
          "code",
          "company",
          "year",
          "file",
          "pages",
          "analysisFirstPage",
          "analysisLastPage",
          "revenue",
          "netProfit",
          "revenueChangePercent",
          "netProfitChangePercent",
          "analysisFile",
          "error");

  /** Matches text that a spreadsheet would take for a formula, a number or a date. */
  private static final Pattern NOT_TAKEN_AS_TEXT =
      Pattern.compile("\\s*[=+\\-@＝＋－＠].*|[\\d\\s.,:/%eE+-]+", Pattern.DOTALL);

  @Override
  public void print(List<CompanyReports> companies, PrintWriter out) throws IOException {
    out.print(BYTE_ORDER_MARK);
    try (SequenceWriter rows =
        new CsvMapper()
            .writer(CsvSchema.emptySchema().withLineSeparator("\r\n"))
            .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .writeValues(out)) {
      rows.write(HEADER);
      for (CompanyReports company : companies) {
        for (ReportFindings report : company.getReports()) {
          rows.write(row(company, report));
        }
      }
    }
  }

  private List<String> row(CompanyReports company, ReportFindings report) {
    boolean analysed = report.getAnalysisFirstPage() != null;
    return Stream.<@Nullable Object>of(
            withExchange(company.getCode()),
            text(company.getCompany()),
            report.getYear(),
            text(report.getFile().getName()),
            report.getPages(),
            report.getAnalysisFirstPage(),
            report.getAnalysisLastPage(),
            report.getRevenue(),
            report.getNetProfit(),
            report.getRevenueChangePercent(),
            report.getNetProfitChangePercent(),
            analysed ? text(folder.analysis(report.getFile().getSha256()).toString()) : "",
            text(report.getFile().getProblem()))
        .map(cell -> Objects.toString(cell, ""))
        .toList();
  }

  /**
   * Adds the exchange's suffix to a stock code, so that a spreadsheet does not turn 000001 into 1.
   */
  private static String withExchange(@Nullable String code) {
    if (code == null) {
      return "";
    }
    return code + (code.matches("(?:[48]|92).*") ? ".BJ" : code.matches("[69].*") ? ".SH" : ".SZ");
  }

  private static String text(@Nullable String cell) {
    String line = cell == null ? "" : Terminal.line(cell);
    return NOT_TAKEN_AS_TEXT.matcher(line).matches() ? "'" + line : line;
  }
}
