package dev.penstock.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void englishLosesCaseAccentsEndingsAndStopWords() {
    assertThat(Words.of("Beyoncé’s TOURS aren’t for the critics"))
        .isEqualTo(Words.of("beyonce touring critic"))
        .hasSize(3);
  }

  @Test
  void russianLosesEndingsAndStopWords() {
    assertThat(Words.of("Выборы и президенты"))
        .isEqualTo(Words.of("выборах президента"))
        .hasSize(2);
  }

  @Test
  void chineseBecomesPairsOfCharactersAndWideLettersBecomeNarrow() {
    assertThat(Words.of("央行降息，ＧＤＰ")).containsExactly("央行", "行降", "降息", "gdp");
  }
}
