package dev.penstock.pipe;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.serialization.Serde;

/**
 * All stores, readable from any instance. Only committed data is seen. A future fails with {@link
 * UnavailableException} while neither a partition's owner nor a standby can answer, and with {@link
 * IllegalArgumentException} if the store is unknown or {@code after} is not a valid cursor.
 *
 * <pre>{@code
 * Optional<Long> total = host.space().get("shop", TOTALS, "customer-1").join();
 * }</pre>
 */
public interface PipeSpace {
  /** Returns the stores of this host's pipelines, the library's own included. */
  List<StoreInfo> stores();

  /**
   * Reads up to {@code limit} entries (1,000 at most) in key order, as JSON. An Avro field with the
   * property {@code secret} is redacted.
   *
   * @param after empty for the first page
   */
  CompletableFuture<Page<Entry<JsonNode>>> scan(
      String store, String keyPrefix, String after, int limit);

  /** Works like {@link #scan}, but reads only one key's value, or the entries of its map. */
  CompletableFuture<Page<Entry<JsonNode>>> get(String store, String key, String after, int limit);

  /** Works like {@link #scan}, but returns typed values with nothing redacted. */
  <T> CompletableFuture<Page<Entry<T>>> scan(
      String pipeline, Store<T> store, String keyPrefix, String after, int limit);

  /** Reads one key's value, typed and with nothing redacted. */
  <T> CompletableFuture<Optional<T>> get(String pipeline, Store.OfValue<T> store, String key);

  /** Works like {@link #get(String, Store.OfValue, String)}, for a key that is not text. */
  default <K, T> CompletableFuture<Optional<T>> get(
      String pipeline, Store.OfValue<T> store, Serde<K> keySerde, K key) {
    throw new UnsupportedOperationException();
  }

  /**
   * A store.
   *
   * @param name {@code <pipeline>.<store>}
   * @param kind {@code value} or {@code map}; the library's own are {@code pending}, {@code
   *     throttles}, {@code splits}, {@code failed-inputs}, {@code merges}, {@code parts}, {@code
   *     timers}, {@code jobs} and {@code dead-letters}
   */
  record StoreInfo(String name, String pipeline, String set, String kind) {}

  /**
   * One stored value.
   *
   * @param mapKey its key within the map, in a store of maps
   */
  record Entry<T>(String key, Optional<String> mapKey, int partition, T value) {}
}
