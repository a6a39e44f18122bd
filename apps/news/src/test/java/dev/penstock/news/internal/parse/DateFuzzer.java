package dev.penstock.news.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;

/** Any text gives either null or a whole second in a plausible year. */
public final class DateFuzzer {
  private static final Instant EARLIEST = Instant.parse("0999-12-30T00:00:00Z");
  private static final Instant LATEST = Instant.parse("+10000-01-03T00:00:00Z");

  private DateFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    for (Instant date : new Instant[] {Dates.parse(text), Dates.parseAsFormat1(text)}) {
      if (date != null) {
        assertThat(date).isBetween(EARLIEST, LATEST);
        assertThat(date).isEqualTo(Instant.ofEpochSecond(date.getEpochSecond()));
      }
    }
  }
}
