package dev.penstock.pipe.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * The value in a timer's entry: eight bytes of its due time, and then its id as text.
 *
 * @param id tells this timer from one that is set again for the same time; empty in format 1
 */
public record StoredTimer(long due, String id) {
  public static StoredTimer read(byte[] bytes) {
    return new StoredTimer(
        ByteBuffer.wrap(bytes).getLong(),
        new String(bytes, Long.BYTES, bytes.length - Long.BYTES, UTF_8));
  }

  public byte[] toBytes() {
    return PrefixedStore.join(Codec.LONG.write(due), id);
  }
}
