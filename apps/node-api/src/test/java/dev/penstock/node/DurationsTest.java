package dev.penstock.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "500ms, PT0.5S, 500ms",
    "30S, PT30S, 30s",
    "1h30m, PT90M, 90m",
    "1.5 h, PT90M, 90m",
    "7d, PT168H, 7d",
    "0, PT0S, 0s"
  })
  void readsWhatPeopleWriteAndWritesTheLargestExactUnit(String text, Duration value, String again) {
    assertThat(Durations.parse(text)).isEqualTo(value);
    assertThat(Durations.format(value)).isEqualTo(again);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "30", "-1s", "1s x", "s", "1w", "999999999d"})
  void refusesAnythingElseAndQuotesIt(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Durations.parse(text))
        .withMessageContaining("'" + text + "'");
  }
}
