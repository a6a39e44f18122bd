package dev.penstock.pipe.internal.state;

import java.util.Arrays;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** The entries of a partition, in its Kafka Streams store. */
public record StreamsEntries(KeyValueStore<Bytes, byte[]> store) implements SortedEntries.Writable {
  public static SortedEntries readOnly(ReadOnlyKeyValueStore<Bytes, byte[]> store) {
    return (prefix, first, visitor) -> {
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
    };
  }

  @Override
  public void scan(byte[] prefix, byte[] first, BiPredicate<byte[], byte[]> visitor) {
    readOnly(store).scan(prefix, first, visitor);
  }

  @Override
  public byte @Nullable [] get(Bytes key) {
    return store.get(key);
  }

  @Override
  public void put(Bytes key, byte @Nullable [] value) {
    store.put(key, value);
  }

  /**
   * Returns the first key after all the keys with this prefix. There always is one, because a
   * prefix begins with a store's name, which has a byte below FF.
   */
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
