package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.StateMap;
import dev.penstock.pipe.StateValue;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.internal.kinds.KeyedDefinition;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StepWrites;
import dev.penstock.pipe.internal.step.TopicLimits;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives a keyed pipe the values and maps of one of its stores. All changes go to the writes of the
 * current step.
 */
record StoreAccess<T>(PrefixedStore store, ValueFormat<T> format) {

  static <T> StoreAccess<T> of(Store<T> store, SetContext context) {
    return new StoreAccess<>(
        new PrefixedStore(context.set().graph().storedName(store)),
        KeyedDefinition.format(context.set(), context.namespace(), store));
  }

  StateValue<T> value(byte @Nullable [] key, StepWrites writes) {
    byte[] stored = store.at(key);
    return new StateValue<>() {
      @Override
      public Optional<T> get() {
        return read(writes, stored);
      }

      @Override
      public void set(T value) {
        write(writes, stored, value);
      }

      @Override
      public void clear() {
        erase(writes, stored);
      }
    };
  }

  StateMap<T> map(byte @Nullable [] key, StepWrites writes) {
    return mapAt(store.at(key), writes);
  }

  StateMap<T> partitionMap(StepWrites writes) {
    return mapAt(store.atWholePartition(), writes);
  }

  private StateMap<T> mapAt(byte[] base, StepWrites writes) {
    return new StateMap<>() {
      @Override
      public Optional<T> get(String key) {
        return read(writes, PrefixedStore.join(base, key));
      }

      @Override
      public void put(String key, T value) {
        write(writes, PrefixedStore.join(base, key), value);
      }

      @Override
      public void remove(String key) {
        erase(writes, PrefixedStore.join(base, key));
      }

      @Override
      public List<Map.Entry<String, T>> scanFrom(String prefix, String first, int limit) {
        return writes
            .scan(PrefixedStore.join(base, prefix), PrefixedStore.join(base, first), limit)
            .stream()
            .map(entry -> Map.entry(store.mapKeyOf(entry.getKey()), format.read(entry.getValue())))
            .toList();
      }
    };
  }

  private Optional<T> read(StepWrites writes, byte[] key) {
    return Optional.ofNullable(writes.get(key)).map(format::read);
  }

  private void write(StepWrites writes, byte[] key, T value) {
    writes.put(store, key, format.write(value, key.length));
  }

  private void erase(StepWrites writes, byte[] key) {
    TopicLimits.checkSize("a store", key.length, TopicLimits.MAX_BYTES);
    writes.remove(store, key);
  }
}
