package dev.penstock.pipe.internal.state;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The store of one partition of a set. Stream thread only. */
public final class TaskState {
  private final SortedEntries.Writable entries;
  private final Set<PrefixedStore> markedStores = new HashSet<>();
  private final Map<String, DueQueue> dueQueues = new HashMap<>();

  public TaskState(SortedEntries.Writable entries) {
    this.entries = entries;
  }

  public byte @Nullable [] get(byte[] key) {
    return entries.get(Bytes.wrap(key));
  }

  public void scan(byte[] prefix, byte[] first, BiPredicate<byte[], byte[]> visitor) {
    entries.scan(prefix, first, visitor);
  }

  public void forEach(PrefixedStore store, BiConsumer<byte[], byte[]> visitor) {
    scan(
        store.prefix(),
        store.prefix(),
        (key, value) -> {
          visitor.accept(key, value);
          return true;
        });
  }

  /**
   * Returns the one queue over a store. Its head is in memory, so pipes that share it must share
   * this.
   */
  public DueQueue dueQueue(PrefixedStore store) {
    return dueQueues.computeIfAbsent(store.name(), unused -> new DueQueue(store, this));
  }

  /** A null value removes the entry. */
  void write(PrefixedStore store, Bytes key, byte @Nullable [] value) {
    if (markedStores.add(store) && get(store.endMarker()) == null) {
      entries.put(Bytes.wrap(store.endMarker()), new byte[0]);
    }
    entries.put(key, value);
  }
}
