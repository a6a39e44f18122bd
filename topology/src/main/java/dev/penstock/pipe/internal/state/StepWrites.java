package dev.penstock.pipe.internal.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The changes that one step makes to the store. The step's own reads see them, but they reach the
 * store only if the whole step succeeds.
 */
public final class StepWrites {
  private final TaskState state;
  private final TreeMap<Bytes, Change> changes = new TreeMap<>();
  private final List<Runnable> effects = new ArrayList<>(0);

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Change(PrefixedStore store, byte @Nullable [] value) {}

  public StepWrites(TaskState state) {
    this.state = state;
  }

  public byte @Nullable [] get(byte[] key) {
    Change change = changes.get(Bytes.wrap(key));
    return change == null ? state.get(key) : change.value();
  }

  public void put(PrefixedStore store, byte[] key, byte[] value) {
    changes.put(Bytes.wrap(key), new Change(store, value));
  }

  public void remove(PrefixedStore store, byte[] key) {
    changes.put(Bytes.wrap(key), new Change(store, null));
  }

  /**
   * Runs an action after these writes are applied, and never if they are dropped. Pipes use this to
   * keep what they hold in memory equal to the store.
   */
  public void then(Runnable effect) {
    effects.add(effect);
  }

  /** Returns the first {@code limit} entries with a prefix, from {@code first} on. */
  public List<Map.Entry<byte[], byte[]>> scan(byte[] prefix, byte[] first, int limit) {
    if (limit <= 0) {
      return List.of();
    }
    TreeMap<byte[], byte[]> found = new TreeMap<>(Arrays::compareUnsigned);
    state.scan(
        prefix,
        first,
        (key, value) -> {
          if (!changes.containsKey(Bytes.wrap(key))) {
            found.put(key, value);
          }
          return found.size() < limit;
        });
    Bytes from = Bytes.wrap(Arrays.compareUnsigned(first, prefix) > 0 ? first : prefix);
    int added = 0;
    for (Map.Entry<Bytes, Change> change : changes.tailMap(from).entrySet()) {
      if (added == limit || !PrefixedStore.hasPrefix(change.getKey().get(), prefix)) {
        break;
      }
      byte[] value = change.getValue().value();
      if (value != null) {
        found.put(change.getKey().get(), value);
        added++;
      }
    }
    return found.entrySet().stream().limit(limit).toList();
  }

  public void apply() {
    changes.forEach((key, change) -> state.write(change.store(), key, change.value()));
    effects.forEach(Runnable::run);
  }
}
