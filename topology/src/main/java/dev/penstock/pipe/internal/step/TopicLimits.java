package dev.penstock.pipe.internal.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * What a topic accepts. Kafka answers a record that it refuses by aborting the whole transaction,
 * so each is checked before it is sent.
 *
 * @param maxBytes the largest size of a record's key, value and headers together
 */
public record TopicLimits(int partitions, int maxBytes, boolean compacted) {
  public static final int MAX_BYTES = 1_000_000;

  public static void checkSize(String where, long bytes, int limit) {
    if (bytes > limit) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "A record of %,d bytes is too large for %s, whose limit is %,d",
              bytes,
              where,
              limit));
    }
  }

  public static long sizeOf(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
    long bytes = (long) length(key) + length(value);
    for (Header header : headers) {
      bytes += header.key().getBytes(UTF_8).length + length(header.value()) + 4;
    }
    return bytes;
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
