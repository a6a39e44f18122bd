package dev.penstock.cli;

import java.math.BigInteger;

/** The answer that {@code factorial-sum} must give, worked out another way. */
final class Factorials {
  private Factorials() {}

  static String sumTo(int n) {
    BigInteger sum = BigInteger.ZERO;
    for (int k = n; k >= 1; k--) {
      sum = sum.add(BigInteger.ONE).multiply(BigInteger.valueOf(k));
    }
    return sum.toString();
  }
}
