package dev.penstock.bench.pipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MedianIntervalTest {
  @Test
  void theEndsAreTheRanksOfTheSignTest() {
    assertThat(ofRanks(5)).isEmpty();
    assertThat(ofRanks(6)).contains(new MedianInterval(1, 6));
    assertThat(ofRanks(12)).contains(new MedianInterval(3, 10));
    assertThat(ofRanks(100)).contains(new MedianInterval(40, 61));
  }

  private static Optional<MedianInterval> ofRanks(int count) {
    return MedianInterval.of(IntStream.range(0, count).mapToObj(i -> (double) count - i).toList());
  }
}
