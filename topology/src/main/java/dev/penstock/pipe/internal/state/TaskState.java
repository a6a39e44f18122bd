package dev.penstock.pipe.internal.state;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The store of one partition of a set. Stream thread only. */
public final class TaskState {
  private final SortedEntries.Writable store;
  private final Set<PrefixedStore> markedStores = new HashSet<>();

  public TaskState(SortedEntries.Writable store) {
    this.store = store;
  }

  public byte @Nullable [] get(byte[] key) {
    return store.get(Bytes.wrap(key));
  }

  public void scan(byte[] prefix, byte[] first, BiPredicate<byte[], byte[]> visitor) {
    store.scan(prefix, first, visitor);
  }

  public void forEach(PrefixedStore prefixed, BiConsumer<byte[], byte[]> visitor) {
    scan(
        prefixed.prefix(),
        prefixed.prefix(),
        (key, value) -> {
          visitor.accept(key, value);
          return true;
        });
  }

  /** A null value removes the entry. */
  void write(PrefixedStore prefixed, Bytes key, byte @Nullable [] value) {
    if (markedStores.add(prefixed) && get(prefixed.endMarker()) == null) {
      store.put(Bytes.wrap(prefixed.endMarker()), new byte[0]);
    }
    store.put(key, value);
  }
}
