package dev.penstock.serdes;

import java.math.BigInteger;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/**
 * Serdes for the numbers that Kafka has none for.
 *
 * <pre>{@code
 * Serde<BigInteger> SUM = NumberSerdes.bigInteger();
 * }</pre>
 */
public final class NumberSerdes {
  private NumberSerdes() {}

  /** Returns a serde of big-endian two's complement bytes. Null stays null. */
  public static Serde<BigInteger> bigInteger() {
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : value.toByteArray(),
        (topic, bytes) -> bytes == null ? null : new BigInteger(bytes));
  }
}
