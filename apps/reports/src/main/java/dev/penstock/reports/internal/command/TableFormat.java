package dev.penstock.reports.internal.command;

import dev.penstock.node.Terminal;
import dev.penstock.schemas.reports.CompanyReports;
import dev.penstock.schemas.reports.ReportFindings;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints a table for a person to read, with a row for each report. */
final class TableFormat implements OutputFormat {
  private static final String NONE = "-";
  private static final List<String> HEADER =
      List.of(
          "CODE",
          "COMPANY",
          "YEAR",
          "ANALYSIS",
          "      REVENUE (YUAN)",
          "   CHANGE",
          "  NET PROFIT (YUAN)",
          "   CHANGE",
          "FILE");

  @Override
  public void print(List<CompanyReports> companies, PrintWriter out) {
    Terminal.table(
        out,
        HEADER,
        companies.stream()
            .flatMap(company -> company.getReports().stream().map(report -> row(company, report)))
            .toList());
  }

  private static List<String> row(CompanyReports company, ReportFindings report) {
    Integer firstPage = report.getAnalysisFirstPage();
    return List.of(
        Objects.toString(company.getCode(), NONE),
        Objects.toString(company.getCompany(), NONE),
        Objects.toString(report.getYear(), NONE),
        firstPage == null ? NONE : "p. " + firstPage + "-" + report.getAnalysisLastPage(),
        number("%,.2f", report.getRevenue(), 4),
        number("%+.1f%%", report.getRevenueChangePercent(), 5),
        number("%,.2f", report.getNetProfit(), 6),
        number("%+.1f%%", report.getNetProfitChangePercent(), 7),
        report.getFile().getName() + (report.getFile().getProblem() == null ? "" : " (failed)"));
  }

  /** Formats a number, aligned with the right edge of its column's heading. */
  private static String number(String format, @Nullable String decimal, int column) {
    String text =
        decimal == null ? NONE : String.format(Locale.ROOT, format, new BigDecimal(decimal));
    return " ".repeat(Math.max(0, HEADER.get(column).length() - text.length())) + text;
  }
}
