package dev.penstock.pipe.internal.async;

import dev.penstock.pipe.internal.kinds.CallDefinition;
import java.time.Duration;
import java.util.Set;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorSupplier;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/** All that the user has said about an async step. */
public record StepDefinition<K, V, R>(
    String name,
    Serde<K> keySerde,
    CallDefinition<V, R> call,
    @Nullable String failureTopic,
    @Nullable Duration grace,
    boolean anyOrder) {

  /** Ends the name of a step's store, by which the step is found in a topology's description. */
  static final String STORE_SUFFIX = "-calls";

  static final String RESULTS_SUFFIX = "-results";

  public StepDefinition<K, V, R> withFailureTopic(String topic) {
    return new StepDefinition<>(name, keySerde, call, topic, grace, anyOrder);
  }

  public StepDefinition<K, V, R> withGrace(Duration grace) {
    return new StepDefinition<>(name, keySerde, call, failureTopic, grace, anyOrder);
  }

  public StepDefinition<K, V, R> withAnyOrder() {
    return new StepDefinition<>(name, keySerde, call, failureTopic, grace, true);
  }

  /** Adds the step's two processors. Streams gives no number to a processor that has a name. */
  public KStream<K, R> addTo(KStream<K, V> stream) {
    StoreBuilder<?> store =
        Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(name + STORE_SUFFIX),
            Serdes.Bytes(),
            Serdes.ByteArray());
    FixedKeyProcessorSupplier<K, V, Object> calls =
        new FixedKeyProcessorSupplier<>() {
          @Override
          public FixedKeyProcessor<K, V, Object> get() {
            return new StepProcessor<>(StepDefinition.this);
          }

          @Override
          public Set<StoreBuilder<?>> stores() {
            return Set.of(store);
          }
        };
    return stream
        .processValues(calls, Named.as(name))
        .processValues(ResultProcessor<K, R>::new, Named.as(name + RESULTS_SUFFIX));
  }
}
