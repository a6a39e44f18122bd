package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.OffThread;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.graph.PipeNode;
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

  /** As {@link #map}, given also the key, the headers and how the last merge closed. */
  public <R> Flow<R> mapWithInfo(
      String name, BiFunction<? super V, RecordInfo, ? extends R> function) {
    return then(name, new Operation.MapValue<V>(function), null);
  }

  /** Replaces each value with a few, all in one step. For many, or to merge them, use a split. */
  public <R> Flow<R> flatMap(String name, Function<? super V, ? extends List<? extends R>> each) {
    return then(name, new Operation.FlatMap<V>(each), null);
  }

  /** Keeps the values that pass. A part that is dropped still reports to its merge. */
  public Flow<V> filter(String name, Predicate<? super V> keep) {
    return then(name, new Operation.Filter<V>(keep), serde);
  }

  /** Sends each value one of two ways, which may meet again at an exchange. */
  public Branches<V> branch(String name, Predicate<? super V> test) {
    PipeNode fork = graph.add(last, name, new Operation.Branch<V>(test));
    return new Branches<>(
        new Flow<>(graph, graph.addUnnamed(fork, "matching", new Operation.Arm()), serde),
        new Flow<>(graph, graph.addUnnamed(fork, "others", new Operation.Arm()), serde));
  }

  /** Changes the key. Records stay in their partition until the next exchange. */
  public Flow<V> keyBy(String name, Function<? super V, String> key) {
    return keyBy(name, Serdes.String(), key);
  }

  /** Changes the key to one that is not text. */
  public <K> Flow<V> keyBy(String name, Serde<K> keySerde, Function<? super V, K> key) {
    Serializer<K> writer = Names.needSerde(name, keySerde).serializer();
    return then(name, new Operation.Rekey<V>(v -> writer.serialize(name, key.apply(v))), serde);
  }

  /**
   * Adds a pipe with state and timers for each key. State is held by partition, so the set's input
   * must bring all records of a key to one partition.
   *
   * @param uses the stores that the pipe reads or writes, and the targets that it sends to
   */
  public <R> Flow<R> keyed(String name, KeyedPipe<V, R> pipe, PipeResource... uses) {
    return then(name, new Operation.Keyed<>(pipe, List.of(uses)), null);
  }

  /**
   * Makes a blocking call for each value, off the stream thread: on a virtual thread where the JVM
   * has them, otherwise on a pool as large as the policy's concurrency. The input waits in the
   * store until its result is committed, and after a crash the call is made again.
   */
  public <R> Flow<R> io(String name, CallPolicy<V> policy, Call<V, R> call) {
    return then(name, OffThread.io(stored(name), policy.rules(), call), null);
  }

  /** As {@link #io}, for a client that returns a future and so needs no thread. */
  public <R> Flow<R> ioAsync(String name, CallPolicy<V> policy, AsyncCall<V, R> call) {
    return then(name, OffThread.async(stored(name), policy.rules(), call), null);
  }

  /** As {@link #io}, for CPU work: it runs on a pool that is sized to the cores. */
  public <R> Flow<R> compute(String name, CallPolicy<V> policy, Call<V, R> call) {
    return then(name, OffThread.compute(stored(name), policy.rules(), call), null);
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
    return then(name, new Operation.Split<V>(stored(name), parts), null);
  }

  /**
   * Holds values until the merge's condition is met or its deadline passes, and emits one result,
   * exactly once. The result of a split has the key that was split. {@link #mapWithInfo} tells how
   * it closed.
   */
  public <R> Flow<R> merge(String name, Merge<V, R> merge) {
    Operation.Merging<V, R> merging = new Operation.Merging<>(stored(name), merge.rules());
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
   * exception there stops the set. Records that come back belong to no job or split.
   */
  public <R> Flow<R> viaStream(
      String name,
      Serde<R> resultSerde,
      BiFunction<KStream<String, V>, StreamsBuilder, KStream<String, R>> stream) {
    Exchange<R> back = Exchange.of(graph.name(), name, resultSerde, Route.byKey());
    graph.addUnnamed(last, "stream-" + name, new Operation.ViaStream<>(stream, back));
    return new Flow<>(graph, graph.begin(name, new Input.FromExchange(back, false)), resultSerde);
  }

  /**
   * Sends each record to an exchange or a topic, with its key, headers and timestamp. On a topic, a
   * merge's result also has the headers {@code penstock.merge.reason}, {@code
   * penstock.merge.missing} and {@code penstock.partial}.
   */
  public void to(Target<V> target) {
    graph.addUnnamed(last, "to-" + target, new Operation.Send<>(target));
  }

  /**
   * Ends a job with this value as its result. It is also written to the topic {@code
   * <namespace>.<pipeline>.<name>.out}, keyed by job id, with the header {@code penstock.status}.
   */
  public void outlet(String name, Serde<V> valueSerde) {
    graph.add(last, name, new Operation.Outlet<>(Names.needSerde(name, valueSerde)));
  }

  /** The two ways out of {@link Flow#branch}. */
  public record Branches<V>(Flow<V> matching, Flow<V> others) {}

  private <R> Flow<R> then(String name, Operation operation, @Nullable Serde<R> resultSerde) {
    return new Flow<>(graph, graph.add(last, name, operation), resultSerde);
  }

  private Serde<V> stored(String pipe) {
    if (serde == null) {
      throw graph.mistake(
          pipe, "stores its input, but has no serde: put storedAs(serde) before it");
    }
    return serde;
  }
}
