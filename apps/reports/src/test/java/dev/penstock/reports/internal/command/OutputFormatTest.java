package dev.penstock.reports.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.reports.internal.folder.ReportFolder;
import dev.penstock.schemas.reports.CompanyReports;
import dev.penstock.schemas.reports.ReportFile;
import dev.penstock.schemas.reports.ReportFindings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputFormatTest {
  private static final ReportFolder UNUSED = new ReportFolder(Path.of("unused"));

  @Test
  void csvKeepsTextAsTextAndNumbersAsNumbers() throws IOException {
    assertThat(print(new CsvFormat(UNUSED), "=SUM(A1,\"x\")", "2020-1"))
        .startsWith("\ufeffcode,company,year,file,")
        .endsWith(
            "\r\n000009.SZ,\"'=SUM(A1,\"\"x\"\")\",2021,\"'2020-1\",,,,1234500000,-5.20,,,,\r\n");
  }

  @Test
  void jsonHasPlainNumbersAndNullForWhatWasNotFound() throws IOException {
    assertThat(print(new JsonFormat(UNUSED), "示例", "a.pdf"))
        .contains(
            "{\"code\":\"000009\",\"company\":\"示例\",\"reports\":[{\"file\":\"a.pdf\",\"year\":2021,",
            "\"analysisPages\":[],\"revenue\":1234500000,\"netProfit\":-5.20,",
            "\"revenueChangePercent\":null");
  }

  @Test
  void theTableGroupsDigitsAndCannotDriveATerminal() throws IOException {
    assertThat(print(new TableFormat(), "示例", "\u001b[2Ja.pdf"))
        .contains("1,234,500,000.00")
        .doesNotContain("\u001b");
  }

  private static String print(OutputFormat format, String company, String file) throws IOException {
    ReportFindings report =
        ReportFindings.newBuilder()
            .setFile(new ReportFile(file, null, null, null))
            .setYear(2021)
            .setRevenue("1234500000")
            .setNetProfit("-5.20")
            .build();
    StringWriter out = new StringWriter();
    format.print(
        List.of(new CompanyReports("000009", company, List.of(report))), new PrintWriter(out));
    return out.toString();
  }
}
