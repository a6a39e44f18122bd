package dev.penstock.news.internal.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Fri, 15 Mar 2024 14:30:00 GMT",
        "Mon, 15 Mar 2024 14:30:00 +0000",
        "Friday, 15-Mar-24 14:30:00 UTC",
        "Fri,15 Mar 2024 09:30 EST",
        "Fri, 15 March 2024 20:00:00 +05:30",
        "Fri, 15 Mar 2024 15:30:00 +0100 (CET)",
        "Fri, 15 Mar 2024 22:30:00 GMT+8",
        "Fri, 15 Mar 2024 15:30:00 Europe/Paris",
        "Fri, 15 Mar 2024 14:30:00 Etc/GMT",
        "Fri, 15 Mar 2024 14.30.00 GMT",
        "Fri Mar 15 07:30:00 PDT 2024",
        "Fri Mar 15 14:30:00 +0000 2024",
        "Fri Mar 15 2024 10:30:00 GMT-0400 (Eastern Daylight Time)",
        "March 15th, 2024 at 2:30 p.m.",
        "Fri, 03/15/2024 - 14:30",
        "15.03.2024 14:30",
        "ven., 15 mars 2024 15:30:00 +0100",
        "Пт, 15 марта 2024 17:30:00 MSK",
        "2024-03-15T14:30:00Z",
        "2024-03-15t14:30:00.123456z",
        "2024-03-15T09:30-05",
        "2024-03-15 23:30:00 +0900",
        "2024-03-15 14:30:00 +0000 UTC",
        "2024/3/15 14:30",
        "2024年3月15日 14:30",
        "20240315T143000Z",
        "Pe, 15 Maa 2024 16:30:00 +0200",
        "15. maaliskuuta 2024 klo 14.30",
        "15. března 2024 14:30",
        "金, 15 3月 2024 23:30:00 +0900",
        "周五, 15 三月 2024 22:30:00 +0800",
        "금, 15 3월 2024 23:30:00 KST",
        "3月 15, 2024 14:30",
        "2024年3月15日 14時30分",
        "2024年03月15日 下午2点30分",
        "2024년 3월 15일 오후 2시 30분",
        "2024年3月15日 14：30",
        "vendredi 15 mars 2024 à 14h30",
        "15 mars 2024, 15 h 30 +01:00",
        "15/03/2024 às 11h30min -03:00",
        "14h30, 15 mars 2024",
        "2024-03-15 14h30",
        "2024-03-15T14.30.00Z",
        "15.03.2024, 14.30 Uhr",
        "15. März 2024 um 14 Uhr 30",
        "15 March 2024 at 2.30pm",
        "1710513000"
      })
  void readsOneMomentInManySpellings(String text) {
    assertThat(Dates.parse(text)).isEqualTo(Instant.parse("2024-03-15T14:30:00Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-03-15           | 2024-03-15T00:00:00Z
          15 Mar 2024          | 2024-03-15T00:00:00Z
          15 Mar 2024 EST      | 2024-03-15T00:00:00Z
          2024-03              | 2024-03-01T00:00:00Z
          2024-075             | 2024-03-15T00:00:00Z
          2024-03-15T24:00:00Z | 2024-03-16T00:00:00Z
          15 Mar 2024 +0100    | 2024-03-15T00:00:00Z
          15 mars 2024 à 18h   | 2024-03-15T18:00:00Z
          18h, 15 mars 2024    | 2024-03-15T18:00:00Z
          March 15, 2024, 6 pm | 2024-03-15T18:00:00Z
          15 March 2024, noon  | 2024-03-15T12:00:00Z
          15.3.2024 klo 9      | 2024-03-15T09:00:00Z
          Ke, 12 Mar 2025      | 2025-11-12T00:00:00Z
          Ma, 2 Kes 2025       | 2025-06-02T00:00:00Z
          15 Mar 99 12:05 AM   | 1999-03-15T00:05:00Z
          """)
  void fillsInWhatIsLeftOut(String text, Instant expected) {
    assertThat(Dates.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "yesterday",
        "03/04/2024",
        "15 Mar 2024 1430 hrs",
        "15.03.2024 14-30",
        "30 Feb 2024",
        "2024-03-15T25:00:00Z",
        "0000-00-00 00:00:00",
        "0001-01-01T00:00:00Z",
        "Mon, 30 Nov -0001 00:00:00 +0000"
      })
  void anImpossibleOrAmbiguousDateIsNull(String text) {
    assertThat(Dates.parse(text)).isNull();
  }
}
