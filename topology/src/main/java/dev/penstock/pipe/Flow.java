package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.pipe.internal.kinds.KeyedDefinition;
import dev.penstock.pipe.internal.kinds.MergeDefinition;
import dev.penstock.pipe.internal.kinds.OutletDefinition;
import dev.penstock.pipe.internal.kinds.PipeDefinition;
import dev.penstock.pipe.internal.kinds.SendDefinition;
import dev.penstock.pipe.internal.kinds.SplitDefinition;
import dev.penstock.pipe.internal.kinds.StatelessDefinition;
import dev.penstock.pipe.internal.kinds.StreamDefinition;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.jspecify.annotations.Nullable;

/**
 * The records that leave one pipe. Each method adds a pipe after it; adding two gives each of them
 * every record. Pipes keep the order of their input unless they say otherwise.
 *
 * <p>{@link #io}, {@link #compute}, {@link #split} and {@link #merge} store their input, so they
 * need its serde. It is known after an inlet, topic or exchange, and until a pipe changes the type;
 * from there on, give it with {@link #storedAs}.
 */
public final class Flow<V> {
  private final Graph graph;
  private final PipeNode last;
  private final @Nullable Serde<V> serde;

  Flow(Graph graph, PipeNode last, @Nullable Serde<V> serde) {
    this.graph = graph;
    this.last = last;
    this.serde = serde;
  }

  /** Says how the values of this flow are stored. It adds no pipe. */
  public Flow<V> storedAs(Serde<V> valueSerde) {
    return new Flow<>(graph, last, Names.needSerde(last.name(), valueSerde));
  }

  /** Replaces each value: {@code map("length", String::length)}. */
  public <R> Flow<R> map(String name, Function<? super V, ? extends R> function) {
    return mapWithInfo(name, (value, info) -> function.apply(value));
  }

  /**
   * Works like {@link #map}, but the function also gets the record's key, its headers and the
   * outcome of the last merge.
   */
  public <R> Flow<R> mapWithInfo(
      String name, BiFunction<? super V, RecordInfo, ? extends R> function) {
    return then(name, StatelessDefinition.<V>map(function), null);
  }

  /**
   * Replaces each value with a few others, all in one step. If there are many, or if they are to be
   * merged again, use {@link #split}.
   */
  public <R> Flow<R> flatMap(String name, Function<? super V, ? extends List<? extends R>> each) {
    return then(name, StatelessDefinition.<V>flatMap(each), null);
  }

  /**
   * Keeps the values that pass a test. If a part of a split is dropped, its merge is told not to
   * wait for it.
   */
  public Flow<V> filter(String name, Predicate<? super V> keep) {
    return then(name, StatelessDefinition.<V>filter(keep), serde);
  }

  /** Sends each value into one of two flows. To join them again, send both to one exchange. */
  public Branches<V> branch(String name, Predicate<? super V> test) {
    PipeNode fork = graph.add(last, name, StatelessDefinition.<V>branch(test));
    return new Branches<>(
        new Flow<>(graph, graph.addUnnamed(fork, "matching", StatelessDefinition.arm()), serde),
        new Flow<>(graph, graph.addUnnamed(fork, "others", StatelessDefinition.arm()), serde));
  }

  /**
   * Changes the key, but leaves each record in its partition. Before a pipe that needs all the
   * records of a key, such as {@link #keyed} or a merge by key, use {@link #groupBy} instead.
   */
  public Flow<V> keyBy(String name, Function<? super V, String> key) {
    return keyBy(name, Serdes.String(), key);
  }

  /** Changes the key to one that is not text. */
  public <K> Flow<V> keyBy(String name, Serde<K> keySerde, Function<? super V, K> key) {
    return then(name, rekey(name, keySerde, key), serde);
  }

  /**
   * Changes the key, and sends each record through Kafka to the partition of its new key. The flow
   * continues in a new set of that name, where one instance sees all the records of a key.
   *
   * <pre>{@code
   * orders.groupBy("by-shop", Order::shop, ORDER).keyed("total", addUp, TOTALS)
   * }</pre>
   *
   * <p>Records that had the same key before, and have the same key now, keep their order.
   */
  public Flow<V> groupBy(String name, Function<? super V, String> key, Serde<V> valueSerde) {
    return groupBy(name, Serdes.String(), key, valueSerde);
  }

  /** Works like {@link #groupBy(String, Function, Serde)}, for a key that is not text. */
  public <K> Flow<V> groupBy(
      String name, Serde<K> keySerde, Function<? super V, K> key, Serde<V> valueSerde) {
    PipeNode rekeyed = graph.addUnnamed(last, "key-for-" + name, rekey(name, keySerde, key));
    return new Flow<>(graph, rekeyed, valueSerde).exchange(name, valueSerde, Route.byKey());
  }

  /**
   * Says that the pipe before this call is meant to see only the records of a key that reach its
   * own partition, as when it adds up partial sums. That turns off the warning which such a pipe
   * gets after {@link #keyBy}, or after a route that is not by key.
   */
  public Flow<V> perPartition() {
    graph.markPerPartition(last);
    return this;
  }

  /**
   * Gives the pipe before this call the state that was stored under an earlier name: its pending
   * calls, timers, splits or merges. After {@code from}, an inlet or an exchange, the whole set
   * keeps its offsets, topics and stores.
   *
   * <pre>{@code
   * p.from("purchases", ORDERS).formerly("orders").io("price", policy, call).formerly("pricing")
   * }</pre>
   *
   * <p>Nothing is moved: Kafka goes on using the earlier name. So both versions can run side by
   * side, and this call stays in the code. After a second rename it still gives the first name.
   */
  public Flow<V> formerly(String firstName) {
    graph.storeUnder(last, firstName);
    return this;
  }

  /** Works like {@link #formerly(String)}, for a store that has been renamed. */
  public Flow<V> formerly(Store<?> store, String firstName) {
    graph.storeUnder(store, firstName);
    return this;
  }

  /**
   * Adds a pipe with state and timers for each key. State is held by partition, so all the records
   * of a key must reach one partition: change keys with {@link #groupBy}.
   *
   * @param uses the stores that the pipe reads or writes, and the targets that it sends to
   */
  public <R> Flow<R> keyed(String name, KeyedPipe<V, R> pipe, PipeResource... uses) {
    return then(name, new KeyedDefinition<>(pipe, List.of(uses)), null);
  }

  /**
   * Makes a blocking call for each value, off the stream thread: on a virtual thread where the JVM
   * has them, otherwise on a pool as large as the policy's concurrency. The input waits in the
   * store until its result is committed, and after a crash the call is made again.
   */
  public <R> Flow<R> io(String name, CallPolicy<V> policy, Call<V, R> call) {
    return then(name, CallDefinition.io(stored(name), policy.rules(), call), null);
  }

  /** Works like {@link #io}, for a client that returns a future and so needs no thread. */
  public <R> Flow<R> ioAsync(String name, CallPolicy<V> policy, AsyncCall<V, R> call) {
    return then(name, CallDefinition.async(stored(name), policy.rules(), call), null);
  }

  /** Works like {@link #io}, for CPU work: it runs on a pool that is sized to the cores. */
  public <R> Flow<R> compute(String name, CallPolicy<V> policy, Call<V, R> call) {
    return then(name, CallDefinition.compute(stored(name), policy.rules(), call), null);
  }

  /**
   * Splits each value into parts that a later {@link #merge} joins again: {@code split("terms", n
   * -> LongStream.rangeClosed(1, n).boxed())}. Splits nest, and parts keep the key.
   *
   * <p>Parts are read lazily, a few hundred at a time, and other records may pass in between. After
   * a crash the function is called again and the parts already sent are skipped, so it must give
   * the same parts each time.
   */
  public <R> Flow<R> split(String name, Function<? super V, ? extends Stream<? extends R>> parts) {
    return then(name, new SplitDefinition<V>(stored(name), parts), null);
  }

  /**
   * Holds values until the merge's condition is met or its deadline passes, and emits one result,
   * exactly once. The result of a split has the key that was split. {@link #mapWithInfo} tells how
   * it closed.
   */
  public <R> Flow<R> merge(String name, Merge<V, R> merge) {
    MergeDefinition<V, R> merging = new MergeDefinition<>(stored(name), merge.rules());
    return then(name, merging, merging.resultSerde());
  }

  /** Sends each record through Kafka to a new set of that name, and continues there. */
  public Flow<V> exchange(String name, Serde<V> valueSerde, Route<V> route) {
    Exchange<V> exchange = Exchange.of(graph.name(), name, valueSerde, route);
    to(exchange);
    return new Flow<>(
        graph, graph.begin(name, new Input.FromExchange(exchange, false)), valueSerde);
  }

  /**
   * Takes the records out as a {@link KStream}, and brings what it returns back in as a new set of
   * that name. The stream runs in this set's topology and transactions, but outside its steps: an
   * exception there stops the set. A record that cannot be deserialized becomes a dead letter.
   * Records that come back belong to no job or split.
   */
  public <R> Flow<R> viaStream(
      String name,
      Serde<R> resultSerde,
      BiFunction<KStream<String, V>, StreamsBuilder, KStream<String, R>> stream) {
    Exchange<R> back = Exchange.of(graph.name(), name, resultSerde, Route.byKey());
    graph.addUnnamed(last, "stream-" + name, new StreamDefinition<>(stream, back));
    return new Flow<>(graph, graph.begin(name, new Input.FromExchange(back, false)), resultSerde);
  }

  /**
   * Sends each record to an exchange or a topic, with its key, headers and timestamp. On a topic, a
   * merge's result also has the headers {@code penstock.merge.reason}, {@code
   * penstock.merge.missing} and {@code penstock.partial}.
   */
  public void to(Target<V> target) {
    graph.addUnnamed(last, "to-" + target, new SendDefinition<>(target));
  }

  /**
   * Ends a job with this value as its result. It is also written to the topic {@code
   * <namespace>.<pipeline>.<name>.out}, keyed by job id, with the header {@code penstock.status}.
   */
  public void outlet(String name, Serde<V> valueSerde) {
    graph.add(last, name, new OutletDefinition<>(Names.needSerde(name, valueSerde)));
  }

  /** The two ways out of {@link Flow#branch}. */
  public record Branches<V>(Flow<V> matching, Flow<V> others) {}

  private <R> Flow<R> then(String name, PipeDefinition definition, @Nullable Serde<R> resultSerde) {
    return new Flow<>(graph, graph.add(last, name, definition), resultSerde);
  }

  private <K> PipeDefinition rekey(String name, Serde<K> keySerde, Function<? super V, K> key) {
    Serializer<K> writer = Names.needSerde(name, keySerde).serializer();
    return StatelessDefinition.<V>keyBy(value -> writer.serialize(name, key.apply(value)));
  }

  private Serde<V> stored(String pipe) {
    if (serde == null) {
      throw graph.mistake(
          pipe, "stores its input, but has no serde: put storedAs(serde) before it");
    }
    return serde;
  }
}
