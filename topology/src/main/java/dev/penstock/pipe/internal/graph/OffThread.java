package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.AsyncCall;
import dev.penstock.pipe.Call;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.apache.kafka.common.serialization.Serde;

/**
 * An {@code io} or {@code compute} pipe.
 *
 * @param call returns at once if {@code threads} is {@link Threads#NONE}, and may block otherwise
 */
public record OffThread<V, R>(
    Serde<V> serde,
    CallRules<V> rules,
    Threads threads,
    AsyncCall<V, R> call,
    BiFunction<V, Throwable, Optional<R>> recover)
    implements Operation {

  private static final int IO_CONCURRENCY = 64;
  private static final int IO_ATTEMPTS = 10;

  /** What a call needs to run on. */
  public enum Threads {
    NONE,
    BLOCKING,
    CPU
  }

  public static <V, R> OffThread<V, R> async(
      Serde<V> serde, CallRules<V> rules, AsyncCall<V, R> call) {
    return new OffThread<>(
        serde, rules.orDefaults(IO_CONCURRENCY, IO_ATTEMPTS), Threads.NONE, call, call::recover);
  }

  public static <V, R> OffThread<V, R> io(Serde<V> serde, CallRules<V> rules, Call<V, R> call) {
    return new OffThread<>(
        serde,
        rules.orDefaults(IO_CONCURRENCY, IO_ATTEMPTS),
        Threads.BLOCKING,
        blocking(call),
        call::recover);
  }

  public static <V, R> OffThread<V, R> compute(
      Serde<V> serde, CallRules<V> rules, Call<V, R> call) {
    int cores = Runtime.getRuntime().availableProcessors();
    return new OffThread<>(
        serde, rules.orDefaults(cores, 1), Threads.CPU, blocking(call), call::recover);
  }

  @Override
  public String kind() {
    return threads == Threads.CPU ? "compute" : "io";
  }

  private static <V, R> AsyncCall<V, R> blocking(Call<V, R> call) {
    return (value, context) -> CompletableFuture.completedFuture(call.call(value, context));
  }
}
