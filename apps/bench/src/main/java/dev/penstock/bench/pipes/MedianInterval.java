package dev.penstock.bench.pipes;

import com.google.common.math.BigIntegerMath;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * An interval that holds the true median with a confidence of at least 95%. It comes from the sign
 * test, so it assumes independent samples but no shape of their distribution.
 */
record MedianInterval(double low, double high) {
  /** Returns nothing for fewer than six samples, because even their whole range is too unsure. */
  static Optional<MedianInterval> of(List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    int count = sorted.size();
    // Each sample is below the median with a chance of one half. An end of the interval may be
    // wrong in one of 40 of those equally likely outcomes.
    BigInteger allowed = BigInteger.TWO.pow(count).divide(BigInteger.valueOf(40));
    int rank = 0;
    for (BigInteger wrong = BigInteger.ONE;
        wrong.compareTo(allowed) <= 0;
        wrong = wrong.add(BigIntegerMath.binomial(count, rank))) {
      rank++;
    }
    return rank == 0
        ? Optional.empty()
        : Optional.of(new MedianInterval(sorted.get(rank - 1), sorted.get(count - rank)));
  }

  /** Says in words where the interval lies from {@code target}. */
  String comparedWith(double target) {
    if (low > target) {
      return "above";
    }
    return high < target ? "below" : "not distinguishable from";
  }
}
