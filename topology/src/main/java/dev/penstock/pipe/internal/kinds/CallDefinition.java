package dev.penstock.pipe.internal.kinds;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.pipe.AsyncBatchCall;
import dev.penstock.pipe.AsyncCall;
import dev.penstock.pipe.Batch;
import dev.penstock.pipe.BatchCall;
import dev.penstock.pipe.Call;
import dev.penstock.pipe.internal.calls.UserCall;
import dev.penstock.pipe.internal.calls.Workers;
import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.pipes.CallPipe;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.apache.kafka.common.serialization.Serde;

/**
 * An {@code io} or {@code compute} pipe.
 *
 * @param rules with the defaults of this kind of pipe filled in
 * @param batch has a size of 1 unless the call takes batches
 * @param call returns at once if {@code threads} is {@link Workers.Threads#NONE}, and may block
 *     otherwise
 */
public record CallDefinition<V, R>(
    Serde<V> serde,
    CallRules<V> rules,
    Workers.Threads threads,
    Batch batch,
    UserCall<V> call,
    BiFunction<V, Throwable, Optional<R>> recover)
    implements CallingDefinition {

  private static final int IO_ATTEMPTS = 10;
  private static final Duration IO_LONGEST_OUTAGE = Duration.ofDays(1);

  private static final Batch SINGLE = new Batch(1, Duration.ZERO);

  public static <V, R> CallDefinition<V, R> async(
      Serde<V> serde, CallRules<V> rules, AsyncCall<V, R> call) {
    return new CallDefinition<>(
        serde,
        ioDefaults(rules, call),
        Workers.Threads.NONE,
        SINGLE,
        UserCall.single(call),
        call::recover);
  }

  public static <V, R> CallDefinition<V, R> io(
      Serde<V> serde, CallRules<V> rules, Call<V, R> call) {
    return new CallDefinition<>(
        serde,
        ioDefaults(rules, call),
        Workers.Threads.BLOCKING,
        SINGLE,
        blocking(call),
        call::recover);
  }

  public static <V, R> CallDefinition<V, R> compute(
      Serde<V> serde, CallRules<V> rules, Call<V, R> call) {
    int cores = Runtime.getRuntime().availableProcessors();
    return new CallDefinition<>(
        serde,
        defaults(rules, cores, 1, Duration.ZERO),
        Workers.Threads.CPU,
        SINGLE,
        blocking(call),
        call::recover);
  }

  public static <V, R> CallDefinition<V, R> batch(
      Serde<V> serde, CallRules<V> rules, Batch batch, BatchCall<V, R> call) {
    UserCall<V> blocking =
        UserCall.<V, R>batched(items -> CompletableFuture.completedFuture(call.call(items)));
    return new CallDefinition<>(
        serde, ioDefaults(rules, call), Workers.Threads.BLOCKING, batch, blocking, call::recover);
  }

  public static <V, R> CallDefinition<V, R> asyncBatch(
      Serde<V> serde, CallRules<V> rules, Batch batch, AsyncBatchCall<V, R> call) {
    return new CallDefinition<>(
        serde,
        ioDefaults(rules, call),
        Workers.Threads.NONE,
        batch,
        UserCall.batched(call),
        call::recover);
  }

  public CallDefinition<V, R> inInputOrder() {
    return new CallDefinition<>(
        serde, rules.with(copy -> copy.inInputOrder = true), threads, batch, call, recover);
  }

  @Override
  public boolean batched() {
    return batch.size() > 1;
  }

  @Override
  public String kind() {
    return threads == Workers.Threads.CPU ? "compute" : "io";
  }

  @Override
  public Pipe create(PipeContext context) {
    return new CallPipe<>(context, this, originFormat(context.node(), context.namespace()));
  }

  @Override
  public ValueFormat<V> originFormat(PipeNode node, String namespace) {
    return node.set().format(serde, namespace, node.storedName());
  }

  @Override
  public boolean worksByKey(Arrival arrival) {
    return rules.orderedByKey;
  }

  @Override
  public boolean gated() {
    return rules.gated();
  }

  /**
   * Fills in the defaults of an {@code io} pipe. It waits out an outage unless the user has limited
   * the attempts or overridden {@code recover}, because both show that a call is meant to fail in
   * good time.
   */
  private static <V> CallRules<V> ioDefaults(CallRules<V> rules, Object call) {
    boolean recovers =
        Arrays.stream(call.getClass().getMethods())
            .filter(method -> method.getName().equals("recover"))
            .map(method -> method.getDeclaringClass())
            .anyMatch(
                owner ->
                    !Set.of(Call.class, AsyncCall.class, BatchCall.class, AsyncBatchCall.class)
                        .contains(owner));
    boolean waits = rules.attempts == 0 && !recovers;
    return defaults(rules, IO_CONCURRENCY, IO_ATTEMPTS, waits ? IO_LONGEST_OUTAGE : Duration.ZERO);
  }

  private static <V> CallRules<V> defaults(
      CallRules<V> rules, int concurrency, int attempts, Duration longestOutage) {
    return rules.with(
        copy -> {
          copy.concurrency = rules.concurrency == 0 ? concurrency : rules.concurrency;
          copy.attempts = rules.attempts == 0 ? attempts : rules.attempts;
          copy.longestOutage = requireNonNullElse(rules.longestOutage, longestOutage);
        });
  }

  private static <V, R> UserCall<V> blocking(Call<V, R> call) {
    return UserCall.<V, R>single(
        (value, context) -> CompletableFuture.completedFuture(call.call(value, context)));
  }
}
