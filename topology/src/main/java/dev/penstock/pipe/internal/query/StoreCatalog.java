package dev.penstock.pipe.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.kinds.KeyedDefinition;
import dev.penstock.pipe.internal.kinds.PipeStore;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the stores of some pipelines by name. Immutable. */
public final class StoreCatalog {
  /** One store, and the set that holds it. */
  record Listing(PipeSet set, PipeStore store) {
    PipeSpace.StoreInfo info() {
      return new PipeSpace.StoreInfo(
          set.pipeline() + "." + store.name(), set.pipeline(), set.name(), store.kind());
    }

    PrefixedStore prefixedStore() {
      return store.prefixedStore();
    }

    Function<byte[], JsonNode> view() {
      return store.view();
    }
  }

  private final String namespace;
  private final Map<String, Listing> listings = new LinkedHashMap<>();

  public StoreCatalog(String namespace, List<PipeSet> sets) {
    this.namespace = namespace;
    for (PipeSet set : sets) {
      for (PipeStore store : set.stores(namespace)) {
        Listing listing = new Listing(set, store);
        listings.put(listing.info().name(), listing);
      }
    }
  }

  Collection<Listing> all() {
    return listings.values();
  }

  Listing find(String store) {
    Listing listing = listings.get(store);
    if (listing == null) {
      throw new IllegalArgumentException("There is no store '" + store + "'");
    }
    return listing;
  }

  <T> ValueFormat<T> format(PipeSet set, Store<T> store) {
    return KeyedDefinition.format(set, namespace, store);
  }
}
