package dev.penstock.reports.internal.command;

import dev.penstock.schemas.reports.CompanyReports;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;

/** Prints the results of a job. */
interface OutputFormat {
  void print(List<CompanyReports> companies, PrintWriter out) throws IOException;
}
