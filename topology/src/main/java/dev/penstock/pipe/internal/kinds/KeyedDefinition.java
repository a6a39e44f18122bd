package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.KeyedPipe;
import dev.penstock.pipe.PipeResource;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Table;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.pipes.KeyedStatePipe;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.query.JsonViews;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.state.StoredTimer;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A pipe with state and timers for each key. */
public record KeyedDefinition<V, R>(KeyedPipe<V, R> pipe, List<PipeResource> uses)
    implements PipeDefinition {
  /** Returns the format of a store's values. */
  public static <T> ValueFormat<T> format(PipeSet set, String namespace, Store<T> store) {
    return set.format(store.serde(), namespace, set.graph().storedName(store) + "-store");
  }

  @Override
  public String kind() {
    return "keyed";
  }

  @Override
  public Pipe create(PipeContext context) {
    return new KeyedStatePipe<>(context, this);
  }

  @Override
  public List<Target<?>> targets() {
    return uses.stream()
        .filter(Target.class::isInstance)
        .<Target<?>>map(use -> (Target<?>) use)
        .toList();
  }

  @Override
  public List<Table<?, ?>> tables() {
    return uses.stream()
        .filter(Table.class::isInstance)
        .<Table<?, ?>>map(use -> (Table<?, ?>) use)
        .toList();
  }

  @Override
  public boolean takesTombstones() {
    return true;
  }

  public List<Store<?>> userStores() {
    return uses.stream()
        .filter(Store.class::isInstance)
        .<Store<?>>map(use -> (Store<?>) use)
        .toList();
  }

  @Override
  public List<PipeStore> stores(PipeNode node, String namespace) {
    List<PipeStore> stores = new ArrayList<>();
    for (Store<?> store : userStores()) {
      ValueFormat<?> format = format(node.set(), namespace, store);
      stores.add(
          new PipeStore(
              store.name(),
              new PrefixedStore(node.set().graph().storedName(store)),
              store instanceof Store.OfValue ? "value" : "map",
              store.serde(),
              ByteBuffer::wrap,
              bytes -> JsonViews.of(format, bytes)));
    }
    stores.add(
        PipeStore.of(
            node, StoreKind.TIMERS, bytes -> JsonViews.time(StoredTimer.read(bytes).due())));
    return stores;
  }

  @Override
  public Arrival check(PipeNode node, Arrival arrival) {
    userStores().forEach(store -> node.set().graph().claimStore(node, store));
    return arrival;
  }

  @Override
  public boolean worksByKey(Arrival arrival) {
    return true;
  }
}
