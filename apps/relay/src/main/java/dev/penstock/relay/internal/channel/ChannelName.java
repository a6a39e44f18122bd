package dev.penstock.relay.internal.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The name of a channel. As in Redis, a name may be any bytes. Its text form is the name itself if
 * the bytes are UTF-8, and otherwise U+FFFD followed by the bytes in hex.
 */
public final class ChannelName implements Comparable<ChannelName> {
  private static final String BINARY = "\uFFFD";

  private final byte[] bytes;
  private final int hash;

  private ChannelName(byte[] bytes) {
    this.bytes = bytes;
    this.hash = Arrays.hashCode(bytes);
  }

  /** Wraps the array without copying it, so the caller must not change it afterwards. */
  public static ChannelName of(byte[] bytes) {
    return new ChannelName(bytes);
  }

  /** Reads the text form that {@link #toString} writes. */
  public static ChannelName of(String text) {
    boolean binary = text.startsWith(BINARY) && text.substring(1).matches("(?:[0-9a-f]{2})++");
    return of(binary ? HexFormat.of().parseHex(text, 1, text.length()) : text.getBytes(UTF_8));
  }

  /** Returns the name's own array, which must not be changed. */
  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int compareTo(ChannelName other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChannelName name && Arrays.equals(bytes, name.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    String text = new String(bytes, UTF_8);
    return Utf8.isWellFormed(bytes) && !text.startsWith(BINARY)
        ? text
        : BINARY + HexFormat.of().formatHex(bytes);
  }
}
