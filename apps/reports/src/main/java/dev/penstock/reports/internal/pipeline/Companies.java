package dev.penstock.reports.internal.pipeline;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Comparator.nullsLast;

import dev.penstock.schemas.reports.CompanyReports;
import dev.penstock.schemas.reports.ReportFindings;
import dev.penstock.schemas.reports.ReportResults;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Groups a job's reports by company, and compares each year with the one before. */
final class Companies {
  private Companies() {}

  /**
   * Returns the companies in order of stock code. A report that names no company forms a group of
   * its own, and groups without a code come last.
   */
  static ReportResults of(List<ReportFindings> reports) {
    Map<String, List<ReportFindings>> groups = new LinkedHashMap<>();
    for (ReportFindings report : reports) {
      String company = report.getCode() != null ? report.getCode() : report.getCompany();
      groups
          .computeIfAbsent(company != null ? company : "#" + groups.size(), k -> new ArrayList<>())
          .add(report);
    }
    return new ReportResults(
        groups.values().stream()
            .map(Companies::company)
            .sorted(comparing(CompanyReports::getCode, nullsLast(naturalOrder())))
            .toList());
  }

  private static CompanyReports company(List<ReportFindings> reports) {
    reports.sort(comparing(ReportFindings::getYear, nullsFirst(naturalOrder())));
    Map<Integer, ReportFindings> byYear = new HashMap<>();
    List<ReportFindings> compared = new ArrayList<>();
    String latestName = null;
    for (ReportFindings report : reports) {
      Integer year = report.getYear();
      ReportFindings before = year == null ? null : byYear.get(year - 1);
      compared.add(before == null ? report : withChanges(report, before));
      if (year != null) {
        byYear.put(year, report);
      }
      latestName = report.getCompany() != null ? report.getCompany() : latestName;
    }
    return new CompanyReports(reports.get(0).getCode(), latestName, compared);
  }

  private static ReportFindings withChanges(ReportFindings report, ReportFindings before) {
    return ReportFindings.newBuilder(report)
        .setRevenueChangePercent(change(before.getRevenue(), report.getRevenue()))
        .setNetProfitChangePercent(change(before.getNetProfit(), report.getNetProfit()))
        .build();
  }

  /**
   * Returns the change in percent. It divides by the absolute value of the earlier figure, so that
   * a loss which shrinks counts as a rise.
   */
  private static @Nullable String change(@Nullable String before, @Nullable String after) {
    if (before == null || after == null || new BigDecimal(before).signum() == 0) {
      return null;
    }
    BigDecimal base = new BigDecimal(before);
    return new BigDecimal(after)
        .subtract(base)
        .movePointRight(2)
        .divide(base.abs(), 2, RoundingMode.HALF_UP)
        .toPlainString();
  }
}
