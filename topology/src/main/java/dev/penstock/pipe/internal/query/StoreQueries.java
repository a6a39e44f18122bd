package dev.penstock.pipe.internal.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.Page;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.step.Router;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/**
 * Implements the pipe space on a {@link StoreReader}, so that the host and the test kit can share
 * it. Thread-safe.
 */
public final class StoreQueries implements PipeSpace {
  private final StoreCatalog catalog;
  private final StoreReader reader;
  private final Router router;

  public StoreQueries(List<PipeSet> sets, ClusterAccess cluster) {
    this.catalog = new StoreCatalog(cluster.namespace(), sets);
    this.reader = cluster.reader();
    this.router = cluster.router();
  }

  @Override
  public List<StoreInfo> stores() {
    return catalog.all().stream().map(StoreCatalog.Listing::info).toList();
  }

  @Override
  public CompletableFuture<Page<Entry<JsonNode>>> scan(
      String store, String keyPrefix, String after, int limit) {
    return page(
        store,
        prefixedStore -> prefixedStore.startingWith(keyPrefix),
        after,
        limit,
        StoreCatalog.Listing::view);
  }

  @Override
  public CompletableFuture<Page<Entry<JsonNode>>> get(
      String store, String key, String after, int limit) {
    return page(
        store, prefixedStore -> prefixedStore.at(key), after, limit, StoreCatalog.Listing::view);
  }

  @Override
  public <T> CompletableFuture<Page<Entry<T>>> scan(
      String pipeline, Store<T> store, String keyPrefix, String after, int limit) {
    return page(
        pipeline + "." + store.name(),
        prefixedStore -> prefixedStore.startingWith(keyPrefix),
        after,
        limit,
        listing -> catalog.format(listing.set(), store)::read);
  }

  @Override
  public <T> CompletableFuture<Optional<T>> get(
      String pipeline, Store.OfValue<T> store, String key) {
    return get(pipeline, store, Serdes.String(), key);
  }

  /**
   * Asks the partition that the key hashes to first, because most keys are there. If it is not
   * there, all partitions are asked.
   */
  @Override
  public <K, T> CompletableFuture<Optional<T>> get(
      String pipeline, Store.OfValue<T> store, Serde<K> keySerde, K typedKey) {
    byte[] key = keySerde.serializer().serialize(store.name(), typedKey);
    return CompletableFuture.completedFuture(pipeline + "." + store.name())
        .thenApply(catalog::find)
        .thenCompose(
            listing -> {
              List<StorePartition> storePartitions = storePartitions(listing);
              return storePartitions
                  .get(Router.partitionOf(key, storePartitions.size()))
                  .get(reader, key)
                  .thenCompose(
                      found ->
                          found.isPresent()
                              ? CompletableFuture.completedFuture(found)
                              : anywhere(storePartitions, key))
                  .thenApply(found -> found.map(catalog.format(listing.set(), store)::read));
            });
  }

  private CompletableFuture<Optional<byte[]>> anywhere(
      List<StorePartition> storePartitions, byte[] key) {
    return PageReader.page(
            reader,
            storePartitions,
            prefixedStore -> prefixedStore.at(key),
            PageReader.Position.START,
            1)
        .thenApply(page -> page.items().stream().findFirst().map(PageReader.Row::value));
  }

  private <T> CompletableFuture<Page<Entry<T>>> page(
      String store,
      Function<PrefixedStore, byte[]> prefix,
      String after,
      int limit,
      Function<StoreCatalog.Listing, Function<byte[], T>> view) {
    return CompletableFuture.completedFuture(store)
        .thenApply(catalog::find)
        .thenCompose(
            listing ->
                PageReader.page(
                        reader,
                        storePartitions(listing),
                        prefix,
                        PageReader.Position.parse(after),
                        limit)
                    .thenApply(
                        rows ->
                            new Page<>(
                                rows.items().stream()
                                    .map(row -> entry(listing, row, view.apply(listing)))
                                    .toList(),
                                rows.next(),
                                rows.stale())));
  }

  private List<StorePartition> storePartitions(StoreCatalog.Listing listing) {
    return StorePartition.all(
        listing.set(), listing.prefixedStore(), router.partitions(listing.set()));
  }

  private static <T> Entry<T> entry(
      StoreCatalog.Listing listing, PageReader.Row row, Function<byte[], T> view) {
    String mapKey = listing.prefixedStore().mapKeyOf(row.key());
    return new Entry<>(
        new String(listing.prefixedStore().keyOf(row.key()), UTF_8),
        mapKey.isEmpty() && !listing.store().kind().equals("map")
            ? Optional.empty()
            : Optional.of(mapKey),
        row.storePartition().partition(),
        view.apply(row.value()));
  }
}
