package dev.penstock.pipe;

import dev.penstock.pipe.internal.async.StepDefinition;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.kstream.KStream;

/**
 * One slow call in your own Kafka Streams topology, made off the stream thread and with its result
 * exactly once. It takes the place of a blocking {@code mapValues}.
 *
 * <pre>{@code
 * KStream<String, Order> orders = builder.stream("orders", Consumed.with(Serdes.String(), ORDER));
 * AsyncStep.io("price", CallPolicy.orderedByKey(ofSeconds(5)), Serdes.String(), ORDER, pricing)
 *     .after(orders)
 *     .to("priced", Produced.with(Serdes.String(), PRICED));
 *
 * new AsyncStreams(builder.build(), properties).start();
 * }</pre>
 *
 * <p>The topology must run in an {@link AsyncStreams}, or in a {@code TopologyTestDriver}. Records
 * wait in the store {@code <name>-calls}, for which the serdes are needed. Results keep their keys,
 * headers and timestamps, and tombstones pass with no call. If a state store follows the step,
 * results leave in the order of their inputs, so that windows see what they would see after a
 * blocking call.
 *
 * <p>A record that is given up goes to Streams' {@code processing.exception.handler} with a {@link
 * CallFailedException}, which by default stops the application. See {@link #failuresTo}. Immutable.
 */
public final class AsyncStep<K, V, R> {
  private final StepDefinition<K, V, R> definition;

  private AsyncStep(StepDefinition<K, V, R> definition) {
    this.definition = definition;
  }

  /** Makes a blocking call for each record, as {@link Flow#io} does. */
  public static <K, V, R> AsyncStep<K, V, R> io(
      String name, CallPolicy<V> policy, Serde<K> keySerde, Serde<V> valueSerde, Call<V, R> call) {
    return of(name, keySerde, CallDefinition.io(valueSerde, policy.rules(), call));
  }

  /** Makes a call that returns a future, as {@link Flow#ioAsync} does. */
  public static <K, V, R> AsyncStep<K, V, R> ioAsync(
      String name,
      CallPolicy<V> policy,
      Serde<K> keySerde,
      Serde<V> valueSerde,
      AsyncCall<V, R> call) {
    return of(name, keySerde, CallDefinition.async(valueSerde, policy.rules(), call));
  }

  /** Does CPU work for each record, as {@link Flow#compute} does. */
  public static <K, V, R> AsyncStep<K, V, R> compute(
      String name, CallPolicy<V> policy, Serde<K> keySerde, Serde<V> valueSerde, Call<V, R> call) {
    return of(name, keySerde, CallDefinition.compute(valueSerde, policy.rules(), call));
  }

  /** Makes one blocking call for several records, as {@link Flow#ioBatch} does. */
  public static <K, V, R> AsyncStep<K, V, R> ioBatch(
      String name,
      CallPolicy<V> policy,
      Batch batch,
      Serde<K> keySerde,
      Serde<V> valueSerde,
      BatchCall<V, R> call) {
    return of(name, keySerde, CallDefinition.batch(valueSerde, policy.rules(), batch, call));
  }

  /**
   * Makes one call that returns a future for several records, as {@link Flow#ioBatchAsync} does.
   */
  public static <K, V, R> AsyncStep<K, V, R> ioBatchAsync(
      String name,
      CallPolicy<V> policy,
      Batch batch,
      Serde<K> keySerde,
      Serde<V> valueSerde,
      AsyncBatchCall<V, R> call) {
    return of(name, keySerde, CallDefinition.asyncBatch(valueSerde, policy.rules(), batch, call));
  }

  /**
   * Writes each record that is given up to one of your topics, in the same transaction, and goes
   * on. The record keeps its key, value, timestamp and headers, and gains the headers {@code
   * penstock.step}, {@code penstock.cause} and {@code penstock.attempts}.
   */
  public AsyncStep<K, V, R> failuresTo(String topic) {
    return new AsyncStep<>(definition.withFailureTopic(topic));
  }

  /**
   * Gives the shortest grace period of the windows and joins that follow this step, or the history
   * of a versioned table. The task's inputs are then held back, so that none gets further ahead of
   * a waiting call than this. A step whose results meet another input in such a place does not
   * start without it, because late results would be lost.
   *
   * <p>A longer time than the real one loses results. Only the records within this time of each
   * other can be in flight together, so a very short one makes for few calls at once.
   */
  public AsyncStep<K, V, R> withinGrace(Duration grace) {
    if (grace.toMillis() < 1) {
      throw new IllegalArgumentException(
          "The grace must be above zero, because every result comes later than its input. Give the join or the window a grace period first");
    }
    return new AsyncStep<>(definition.withGrace(grace));
  }

  /**
   * Passes each result on as soon as its call ends, although a state store follows. Then no slow
   * record holds back the others. Use it if no window or join follows, or if they may drop late
   * results.
   */
  public AsyncStep<K, V, R> inAnyOrder() {
    return new AsyncStep<>(definition.withAnyOrder());
  }

  /**
   * Adds this step to a stream, and returns the results. It causes no repartition, and it leaves
   * the numbers in the names of your unnamed stores and topics as they are.
   */
  public KStream<K, R> after(KStream<K, V> stream) {
    return definition.addTo(stream);
  }

  private static <K, V, R> AsyncStep<K, V, R> of(
      String name, Serde<K> keySerde, CallDefinition<V, R> call) {
    Names.needSerde(name, call.serde());
    return new AsyncStep<>(
        new StepDefinition<>(
            Names.check("step", name), Names.needSerde(name, keySerde), call, null, null, false));
  }
}
