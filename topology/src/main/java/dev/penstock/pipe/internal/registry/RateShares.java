package dev.penstock.pipe.internal.registry;

import java.util.List;
import java.util.stream.DoubleStream;

/** Divides the rate of a pipe among the instances that run it, by their need. */
public final class RateShares {
  /**
   * What another instance last said, in fractions of the rate.
   *
   * @param share what it allows itself now
   * @param demand what it could use
   */
  public record Claim(double share, double demand) {}

  private RateShares() {}

  /**
   * Returns this instance's share. An instance that needs less than an equal part gets what it
   * needs, and the others divide the rest. If nobody needs the rest, all get an equal part of it.
   * An instance takes only what the others have said that they left, so that the sum stays within
   * the rate.
   */
  public static double shareFor(double demand, List<Claim> others) {
    double[] demands =
        DoubleStream.concat(DoubleStream.of(demand), others.stream().mapToDouble(Claim::demand))
            .sorted()
            .toArray();
    double left = 1;
    double largest = 0;
    for (int i = 0; i < demands.length; i++) {
      largest = Math.min(demands[i], left / (demands.length - i));
      left -= largest;
    }
    double fair = Math.min(demand, largest) + left / demands.length;
    double free = 1 - others.stream().mapToDouble(Claim::share).sum();
    return Math.max(0, Math.min(fair, free));
  }
}
