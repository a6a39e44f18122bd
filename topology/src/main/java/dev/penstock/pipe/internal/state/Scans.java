package dev.penstock.pipe.internal.state;

import java.util.Arrays;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;

/** Reads a run of keys from a Streams store. */
public final class Scans {
  private Scans() {}

  /** Visits the entries with a prefix, in order from {@code first}, while the visitor says so. */
  public static void visit(
      ReadOnlyKeyValueStore<Bytes, byte[]> store,
      byte[] prefix,
      byte[] first,
      BiPredicate<byte[], byte[]> visitor) {
    Bytes from = Bytes.wrap(Arrays.compareUnsigned(first, prefix) > 0 ? first : prefix);
    Bytes to = Bytes.wrap(past(prefix));
    if (from.compareTo(to) >= 0) {
      return;
    }
    try (KeyValueIterator<Bytes, byte[]> entries = store.range(from, to)) {
      while (entries.hasNext()) {
        KeyValue<Bytes, byte[]> entry = entries.next();
        if (!PrefixedStore.hasPrefix(entry.key.get(), prefix)
            || !visitor.test(entry.key.get(), entry.value)) {
          return;
        }
      }
    }
  }

  /** A prefix starts with a shelf's name, so some byte of it is below FF. */
  private static byte[] past(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == (byte) 0xFF) {
      last--;
    }
    byte[] past = Arrays.copyOf(prefix, last + 1);
    past[last]++;
    return past;
  }
}
