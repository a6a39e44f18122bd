package dev.penstock.reports.internal.figures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.reports.internal.pdf.ReportText;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportIdentityTest {
  @ParameterizedTest
  @CsvSource({
    "股票简称 *ST 示例 股票代码 000009, 000009, *ST示例",
    "公司代码：600009        公司简称：示例股份, 600009, 示例股份",
    "股票简称 示例Ａ、示例Ｂ 股票代码 000009、200009, 000009, 示例A",
    "'股票种类 股票简称 股票代码 变更前股票简称\nA股 上海证券交易所 示例股份 600009', 600009, 示例股份",
    "示例科技股份有限公司,, 示例科技股份有限公司",
    "组织机构代码 123456,,"
  })
  void readsTheCodeAndTheName(String front, String code, String company) {
    ReportIdentity identity = ReportIdentity.of(new ReportText(front + "\n\f"));

    assertThat(identity.code().orElse(null)).isEqualTo(code);
    assertThat(identity.company().orElse(null)).isEqualTo(company);
  }

  @ParameterizedTest
  @CsvSource({
    "2021 年年度报告 2022 年 04 月, 2021",
    "２０１４ 年度报告, 2014",
    "二〇二〇年年度报告, 2020",
    "2021 年半年度报告 详见 2020 年年度报告,",
    "Annual Report 2024,"
  })
  void readsTheYearOfAnAnnualReportOnly(String cover, Integer year) {
    assertThat(ReportIdentity.of(new ReportText(cover + "\n\f")).year().orElse(null))
        .isEqualTo(year);
  }
}
