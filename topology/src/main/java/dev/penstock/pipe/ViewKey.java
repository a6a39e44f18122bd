package dev.penstock.pipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The key of an entry that a {@link LocalView} is given. Two are equal if they name the same entry.
 *
 * <pre>{@code
 * long orderId = key.as(Serdes.Long());
 * }</pre>
 */
public final class ViewKey {
  private final byte[] bytes;
  private final String mapKey;

  public ViewKey(byte[] bytes, String mapKey) {
    this.bytes = bytes.clone();
    this.mapKey = mapKey;
  }

  /**
   * Returns the record's key as text.
   *
   * @throws IllegalStateException if it is not UTF-8, because different keys would then read alike
   */
  public String text() {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalStateException(
          "The key " + this + " is not text. Read it with as(serde)", e);
    }
  }

  /** Returns the record's key as a serde reads it. */
  public <K> K as(Serde<K> serde) {
    return serde.deserializer().deserialize("", bytes.clone());
  }

  /** Returns the entry's key within its map, which is empty in a store of values. */
  public String mapKey() {
    return mapKey;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ViewKey key
        && Arrays.equals(bytes, key.bytes)
        && mapKey.equals(key.mapKey);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(bytes) + mapKey.hashCode();
  }

  @Override
  public String toString() {
    return Bytes.wrap(bytes) + (mapKey.isEmpty() ? "" : "/" + mapKey);
  }
}
