package dev.penstock.reports.internal.figures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.reports.internal.pdf.ReportText;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these tables, a bar is a line break. */
class FiguresTest {
  private static final String TITLE = "六、主要会计数据和财务指标|";
  private static final String HEAD = TITLE + "单位：元|2021 年 2020 年|";

  @ParameterizedTest
  @CsvSource({
    "单位：元 币种：人民币, 1234.5",
    "单位：千元, 1234500",
    "单位：人民币万元, 12345000",
    "（货币单位：人民币百万元）, 1234500000",
    "（人民币百万元，特别注明除外）, 1234500000",
    "除特别注明外，金额单位均为人民币千元, 1234500",
    "单位：千美元, null",
    "单位：元 币种：港币, null",
    "单位：亿元, null",
    "没有单位, null"
  })
  void anAmountIsScaledByItsStatedUnit(String unit, String yuan) {
    assertThat(read(TITLE + unit + "|2021 年 2020 年|营业收入 1,234.5 9")).isEqualTo(yuan + " null");
  }

  @Test
  void aFootnotesMarkIsNotAnAmount() {
    assertThat(read(HEAD + "营业收入(1) 500 400|归属于本行股东的净利润² 50 40")).isEqualTo("500 50");
  }

  @Test
  void aRowsOwnUnitWins() {
    assertThat(read(HEAD + "营业收入（万元） 2.00 1.00|归属于上市公司股东的净利润|（千元）|3.00 1.00"))
        .isEqualTo("20000 3000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "-1,234.56 1.00; -1234.56",
        "－1,234.56 1.00; -1234.56",
        "(1,234) 1; -1234",
        "-|5,356,486.5|2 |39,970,569.|46; -5356486.52",
        "220,838,034|.89 |1.00; 220838034.89",
        "12,345,6|78.90|1.00; 12345678.90",
        "107,715|96,163; 107715",
        "1,234.5|678.9; 1234.5",
        "- 1.00; null",
        "不适用 1.00; null"
      })
  void readsLossesAndWrappedCells(String cells, String yuan) {
    assertThat(read(HEAD + "归属于上市|公司股东的|净利润|" + cells)).isEqualTo("null " + yuan);
  }

  @ParameterizedTest
  @CsvSource({
    "2021 年 2020 年 本年比上年增减 2019 年, 1",
    "2021年|2020年|调整后 调整前, 1",
    "2019 年 2020 年 2021 年, 3",
    "2021 年 2020 年 2021 年比上年增减, 1",
    "2020 年 2020 年 2021 年, null",
    "本期金额 上期金额, 1",
    "2020 年 2019 年 2018 年, null",
    "第一季度 第二季度 第三季度, null"
  })
  void takesTheColumnOfTheReportsYear(String head, String yuan) {
    assertThat(read(TITLE + "单位：元|" + head + "|营业收入 1 2 3")).isEqualTo(yuan + " null");
  }

  @Test
  void similarRowsAreNotMistakenForTheFigures() {
    assertThat(
            read(
                HEAD
                    + "营业总收入 9 9|营业收入扣除金额 9 9|营业收入 1 9|净利润 9 9|"
                    + "扣除非经常性损益后|归属于本行股东的净利润 9 9|归属于本行股东的净利润 2 9"))
        .isEqualTo("1 2");
  }

  @Test
  void plainNetProfitCountsOnlyWithNoMinorityShareholders() {
    assertThat(read(HEAD + "净利润 5 4")).isEqualTo("null 5");
    assertThat(read(HEAD + "净利润 5 4|少数股东损益 1 1")).isEqualTo("null null");
  }

  @Test
  void theConsolidatedStatementFillsWhatTheKeyFiguresLack() {
    assertThat(
            read(
                "3、合并利润表|单位：元|项目 附注 2021 年度 2020 年度|一、营业总收入 900.00 800.00|"
                    + "其中：营业收入 七、61 700.00 600.00|"
                    + "1.归属于母公司股东的净利润（净亏损以|“-”号填列） 36 50.00 40.00"))
        .isEqualTo("700.00 50.00");
  }

  @Test
  void proseAndOtherTablesGiveNothing() {
    assertThat(read("公司实现|营业收入 12.3 亿元|子公司情况|单位：元|2021 年 2020 年|营业收入 1 2")).isEqualTo("null null");
  }

  private static String read(String table) {
    Figures figures = Figures.of(new ReportText(table.replace('|', '\n') + "\n\f"), 2021);
    return figures.revenue().map(BigDecimal::toPlainString).orElse(null)
        + " "
        + figures.netProfit().map(BigDecimal::toPlainString).orElse(null);
  }
}
