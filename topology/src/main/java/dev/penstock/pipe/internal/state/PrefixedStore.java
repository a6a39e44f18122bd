package dev.penstock.pipe.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One named store inside a set's Streams store. An entry's stored key is {@code name 00 key 00
 * mapKey}. The bytes 00 and 01 are escaped in {@code key}, which keeps its order. This is a stored
 * format.
 */
public final class PrefixedStore {
  private static final byte END = 0;
  private static final byte ESCAPE = 1;

  /** No escaped key looks like this, so it can stand for the partition as a whole. */
  private static final byte[] WHOLE_PARTITION = {ESCAPE, 3, END};

  private final String name;
  private final byte[] prefix;

  public PrefixedStore(String name) {
    this.name = name;
    this.prefix = join(name.getBytes(UTF_8), new byte[] {END});
  }

  public String name() {
    return name;
  }

  /** Returns what every stored key of this store starts with. */
  public byte[] prefix() {
    return prefix;
  }

  /** Returns the stored key of a value, which is also the prefix of that key's map. */
  public byte[] at(byte @Nullable [] key) {
    ByteArrayOutputStream out = escaped(key == null ? new byte[0] : key);
    out.write(END);
    return out.toByteArray();
  }

  public byte[] at(String key) {
    return at(key.getBytes(UTF_8));
  }

  /** Returns the stored key for a number, in numeric order. */
  public byte[] at(long sequence) {
    return at(HexFormat.of().toHexDigits(sequence));
  }

  public byte[] atWholePartition() {
    return join(prefix, WHOLE_PARTITION);
  }

  /** Returns the prefix of all keys that start with this text. */
  public byte[] startingWith(String keyPrefix) {
    return escaped(keyPrefix.getBytes(UTF_8)).toByteArray();
  }

  /** Returns the name of the store that a stored key is in, or null if it is an end marker. */
  public static @Nullable String nameIn(byte[] stored) {
    for (int i = 0; i < stored.length; i++) {
      if (stored[i] == END) {
        return new String(stored, 0, i, UTF_8);
      }
    }
    return null;
  }

  public byte[] keyOf(byte[] stored) {
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    for (int i = prefix.length; stored[i] != END; i++) {
      if (stored[i] != ESCAPE) {
        key.write(stored[i]);
      } else if (stored[++i] != WHOLE_PARTITION[1]) {
        key.write(stored[i] - 1);
      }
    }
    return key.toByteArray();
  }

  public long sequenceOf(byte[] stored) {
    return HexFormat.fromHexDigitsToLong(new String(keyOf(stored), UTF_8));
  }

  public String mapKeyOf(byte[] stored) {
    int start = prefix.length;
    while (stored[start] != END) {
      start++;
    }
    return new String(stored, start + 1, stored.length - start - 1, UTF_8);
  }

  /**
   * Returns a key just after all the keys of this store. An entry there ends a scan early. Without
   * it, RocksDB would skip over all the removed entries of the next store before it found a live
   * key.
   */
  byte[] endMarker() {
    return join(name.getBytes(UTF_8), new byte[] {ESCAPE});
  }

  public static byte[] join(byte[] head, String tail) {
    return join(head, tail.getBytes(UTF_8));
  }

  public static byte[] join(byte[] head, byte[] tail) {
    byte[] joined = Arrays.copyOf(head, head.length + tail.length);
    System.arraycopy(tail, 0, joined, head.length, tail.length);
    return joined;
  }

  /** Returns the smallest key after this one. */
  public static byte[] after(byte[] stored) {
    return Arrays.copyOf(stored, stored.length + 1);
  }

  public static boolean hasPrefix(byte[] stored, byte[] prefix) {
    return stored.length >= prefix.length
        && Arrays.equals(stored, 0, prefix.length, prefix, 0, prefix.length);
  }

  private ByteArrayOutputStream escaped(byte[] key) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(prefix.length + key.length + 1);
    out.writeBytes(prefix);
    int copied = 0;
    for (int i = 0; i < key.length; i++) {
      if (key[i] == END || key[i] == ESCAPE) {
        out.write(key, copied, i - copied);
        out.write(ESCAPE);
        out.write(key[i] + 1);
        copied = i + 1;
      }
    }
    out.write(key, copied, key.length - copied);
    return out;
  }
}
