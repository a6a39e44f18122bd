package dev.penstock.reports.internal.command;

import dev.penstock.node.Json;
import dev.penstock.node.Terminal;
import dev.penstock.reports.internal.folder.ReportFolder;
import dev.penstock.schemas.reports.CompanyReports;
import dev.penstock.schemas.reports.ReportFindings;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints a line of JSON for each company. */
record JsonFormat(ReportFolder folder) implements OutputFormat {
  record Company(@Nullable String code, @Nullable String company, List<Report> reports) {}

  record Report(
      String file,
      @Nullable Integer year,
      @Nullable Integer pages,
      List<Integer> analysisPages,
      @Nullable BigDecimal revenue,
      @Nullable BigDecimal netProfit,
      @Nullable BigDecimal revenueChangePercent,
      @Nullable BigDecimal netProfitChangePercent,
      @Nullable String error,
      @Nullable String analysisText) {}

  @Override
  public void print(List<CompanyReports> companies, PrintWriter out) throws IOException {
    for (CompanyReports company : companies) {
      List<Report> reports = new ArrayList<>();
      for (ReportFindings findings : company.getReports()) {
        reports.add(report(findings));
      }
      out.println(
          Terminal.line(Json.write(new Company(company.getCode(), company.getCompany(), reports))));
    }
  }

  private Report report(ReportFindings report) throws IOException {
    Integer firstPage = report.getAnalysisFirstPage();
    return new Report(
        report.getFile().getName(),
        report.getYear(),
        report.getPages(),
        firstPage == null
            ? List.of()
            : IntStream.rangeClosed(firstPage, report.getAnalysisLastPage()).boxed().toList(),
        number(report.getRevenue()),
        number(report.getNetProfit()),
        number(report.getRevenueChangePercent()),
        number(report.getNetProfitChangePercent()),
        report.getFile().getProblem(),
        firstPage == null ? null : Files.readString(folder.analysis(report.getFile().getSha256())));
  }

  private static @Nullable BigDecimal number(@Nullable String decimal) {
    return decimal == null ? null : new BigDecimal(decimal);
  }
}
