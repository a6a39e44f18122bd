package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.StateMap;
import dev.penstock.pipe.StateValue;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.kinds.KeyedDefinition;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.step.Step;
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
record StoreAccess<T>(PrefixedStore store, ValueFormat<T> format, StoreExpiry expiry) {

  static <T> StoreAccess<T> of(Store<T> store, PipeContext context) {
    PipeSet set = context.node().set();
    return new StoreAccess<>(
        new PrefixedStore(set.graph().storedName(store)),
        KeyedDefinition.format(set, context.namespace(), store),
        new StoreExpiry(context, store));
  }

  StateValue<T> value(byte @Nullable [] key, Step step) {
    byte[] stored = store.at(key);
    return new StateValue<>() {
      @Override
      public Optional<T> get() {
        return read(step, stored);
      }

      @Override
      public void set(T value) {
        write(step, stored, value);
      }

      @Override
      public void clear() {
        erase(step, stored);
      }
    };
  }

  StateMap<T> map(byte @Nullable [] key, Step step) {
    return mapAt(store.at(key), step);
  }

  StateMap<T> partitionMap(Step step) {
    return mapAt(store.atWholePartition(), step);
  }

  private StateMap<T> mapAt(byte[] base, Step step) {
    return new StateMap<>() {
      @Override
      public Optional<T> get(String key) {
        return read(step, PrefixedStore.join(base, key));
      }

      @Override
      public void put(String key, T value) {
        write(step, PrefixedStore.join(base, key), value);
      }

      @Override
      public void remove(String key) {
        erase(step, PrefixedStore.join(base, key));
      }

      @Override
      public List<Map.Entry<String, T>> scanFrom(String prefix, String first, int limit) {
        return step
            .writes()
            .scan(PrefixedStore.join(base, prefix), PrefixedStore.join(base, first), limit)
            .stream()
            .map(entry -> Map.entry(store.mapKeyOf(entry.getKey()), format.read(entry.getValue())))
            .toList();
      }
    };
  }

  private Optional<T> read(Step step, byte[] key) {
    return Optional.ofNullable(step.writes().get(key)).map(format::read);
  }

  private void write(Step step, byte[] key, T value) {
    step.writes().put(store, key, format.write(value, key.length));
    expiry.noteWrite(key, step);
  }

  private void erase(Step step, byte[] key) {
    TopicLimits.checkSize("a store", key.length, TopicLimits.MAX_BYTES);
    step.writes().remove(store, key);
  }
}
