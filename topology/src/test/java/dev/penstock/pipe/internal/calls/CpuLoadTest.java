package dev.penstock.pipe.internal.calls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CpuLoadTest {
  private long elapsed;
  private long cpu;
  private final CpuLoad load = new CpuLoad(() -> elapsed, () -> cpu, /* processors= */ 4);

  @Test
  void theLoadIsHighFromThreeQuartersOfAllProcessors() {
    assertThat(isHighAfter(1000, 2999)).isFalse();
    assertThat(isHighAfter(1000, 3000)).isTrue();
  }

  @Test
  void anAnswerStandsForASecond() {
    assertThat(isHighAfter(999, 3996)).isFalse();
    assertThat(isHighAfter(1, 0)).isTrue();
    assertThat(isHighAfter(999, 0)).isTrue();
    assertThat(isHighAfter(1, 0)).isFalse();
  }

  @Test
  void aBurstInALongQuietTimeIsNoHighLoad() {
    assertThat(isHighAfter(60_000, 8000)).isFalse();
  }

  private boolean isHighAfter(long millis, long cpuMillis) {
    elapsed += MILLISECONDS.toNanos(millis);
    cpu += MILLISECONDS.toNanos(cpuMillis);
    return load.isHigh();
  }
}
