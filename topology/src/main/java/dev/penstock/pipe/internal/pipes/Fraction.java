package dev.penstock.pipe.internal.pipes;

import java.math.BigInteger;

/**
 * An exact count of the parts that have reached a merge. It is a fraction because a part that
 * became three records arrives a third at a time.
 */
record Fraction(BigInteger numerator, BigInteger denominator) {

  static Fraction parse(String text) {
    int slash = text.indexOf('/');
    return new Fraction(
        new BigInteger(text.substring(0, slash)), new BigInteger(text.substring(slash + 1)));
  }

  /** Returns this plus {@code count / share}. */
  Fraction plus(long count, long share) {
    BigInteger by = BigInteger.valueOf(share);
    BigInteger top = numerator.multiply(by).add(denominator.multiply(BigInteger.valueOf(count)));
    BigInteger bottom = denominator.multiply(by);
    BigInteger common = top.gcd(bottom);
    return new Fraction(top.divide(common), bottom.divide(common));
  }

  long floor() {
    return numerator.divide(denominator).longValueExact();
  }

  long ceiling() {
    return numerator.add(denominator).subtract(BigInteger.ONE).divide(denominator).longValueExact();
  }

  @Override
  public String toString() {
    return numerator + "/" + denominator;
  }
}
