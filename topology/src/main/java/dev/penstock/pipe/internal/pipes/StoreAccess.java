package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.StateMap;
import dev.penstock.pipe.StateValue;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.internal.state.Shelf;
import dev.penstock.pipe.internal.state.Writes;
import dev.penstock.pipe.internal.step.TopicFacts;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A user's store, as values and maps over the writes of a step. */
record StoreAccess<T>(Shelf shelf, ValueFormat<T> format) {

  static <T> StoreAccess<T> of(Store<T> store, SetContext context) {
    return new StoreAccess<>(
        new Shelf(store.name()), context.format(store.serde(), store.name() + "-store"));
  }

  StateValue<T> value(byte @Nullable [] key, Writes writes) {
    byte[] stored = shelf.at(key);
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

  StateMap<T> map(byte @Nullable [] key, Writes writes) {
    return mapAt(shelf.at(key), writes);
  }

  StateMap<T> partitionMap(Writes writes) {
    return mapAt(shelf.atWholePartition(), writes);
  }

  private StateMap<T> mapAt(byte[] base, Writes writes) {
    return new StateMap<>() {
      @Override
      public Optional<T> get(String key) {
        return read(writes, Shelf.join(base, key));
      }

      @Override
      public void put(String key, T value) {
        write(writes, Shelf.join(base, key), value);
      }

      @Override
      public void remove(String key) {
        erase(writes, Shelf.join(base, key));
      }

      @Override
      public List<Map.Entry<String, T>> scanFrom(String prefix, String first, int limit) {
        return writes.scan(Shelf.join(base, prefix), Shelf.join(base, first), limit).stream()
            .map(entry -> Map.entry(shelf.mapKeyOf(entry.getKey()), format.read(entry.getValue())))
            .toList();
      }
    };
  }

  private Optional<T> read(Writes writes, byte[] key) {
    return Optional.ofNullable(writes.get(key)).map(format::read);
  }

  private void write(Writes writes, byte[] key, T value) {
    writes.put(shelf, key, format.write(value, key.length));
  }

  private void erase(Writes writes, byte[] key) {
    TopicFacts.checkSize("a store", key.length, TopicFacts.MAX_BYTES);
    writes.remove(shelf, key);
  }
}
