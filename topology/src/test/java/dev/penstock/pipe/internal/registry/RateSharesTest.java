package dev.penstock.pipe.internal.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateSharesTest {
  @Test
  void idleInstancesDivideTheRateEqually() {
    assertThat(settled(0, 0)).containsExactly(0.5, 0.5);
  }

  @Test
  void oneBusyInstanceGetsAllOfIt() {
    assertThat(settled(0, 1, 0)).containsExactly(0, 1, 0);
  }

  @Test
  void busyInstancesDivideWhatTheOthersLeave() {
    assertThat(settled(1, 0.25, 1)).containsExactly(0.375, 0.25, 0.375);
  }

  /**
   * Begins with the last instance holding all of the rate, and checks that the sum never exceeds
   * it.
   */
  private static double[] settled(double... demands) {
    double[] shares = new double[demands.length];
    shares[shares.length - 1] = 1;
    for (int turn = 0; turn < 3 * shares.length; turn++) {
      int own = turn % shares.length;
      shares[own] =
          RateShares.shareFor(
              demands[own],
              IntStream.range(0, shares.length)
                  .filter(i -> i != own)
                  .mapToObj(i -> new RateShares.Claim(shares[i], demands[i]))
                  .toList());
      assertThat(Arrays.stream(shares).sum()).isLessThanOrEqualTo(1);
    }
    return shares;
  }
}
