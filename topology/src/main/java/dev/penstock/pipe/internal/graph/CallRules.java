package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.Throttle;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a call policy.
 *
 * @param concurrency 0 for the pipe's default
 * @param rate starts a second, or 0 for no limit
 * @param attempts 0 for the pipe's default
 */
public record CallRules<V>(
    Order order,
    Duration timeout,
    int concurrency,
    double rate,
    int attempts,
    Duration firstBackoff,
    Duration longestBackoff,
    @Nullable Throttling<V> throttling,
    long maxRecords,
    long maxBytes) {

  /** Whether one key's calls wait for each other. */
  public enum Order {
    BY_KEY,
    NONE
  }

  /** How a value's throttle key is found, and that key's limits. */
  public record Throttling<V>(Function<? super V, String> key, Function<String, Throttle> limits) {}

  public static <V> CallRules<V> of(Order order, Duration timeout) {
    return new CallRules<>(
        order,
        timeout,
        0,
        0,
        0,
        Duration.ofMillis(200),
        Duration.ofMinutes(1),
        null,
        10_000,
        16 << 20);
  }

  public boolean gated() {
    return maxRecords != Long.MAX_VALUE;
  }

  /** Returns the wait after failed attempt number {@code attempt}; {@code jitter} is in [0, 1). */
  public long backoffMillis(int attempt, double jitter) {
    double doubled = Math.scalb((double) firstBackoff.toMillis(), attempt - 1);
    return (long)
        Math.ceil(Math.min(doubled, (double) longestBackoff.toMillis()) * (1 - jitter / 2));
  }

  public CallRules<V> withConcurrency(int calls) {
    return new CallRules<>(
        order,
        timeout,
        calls,
        rate,
        attempts,
        firstBackoff,
        longestBackoff,
        throttling,
        maxRecords,
        maxBytes);
  }

  public CallRules<V> withRate(double calls) {
    return new CallRules<>(
        order,
        timeout,
        concurrency,
        calls,
        attempts,
        firstBackoff,
        longestBackoff,
        throttling,
        maxRecords,
        maxBytes);
  }

  public CallRules<V> withAttempts(int most) {
    return new CallRules<>(
        order,
        timeout,
        concurrency,
        rate,
        most,
        firstBackoff,
        longestBackoff,
        throttling,
        maxRecords,
        maxBytes);
  }

  public CallRules<V> withBackoff(Duration first, Duration longest) {
    return new CallRules<>(
        order,
        timeout,
        concurrency,
        rate,
        attempts,
        first,
        longest,
        throttling,
        maxRecords,
        maxBytes);
  }

  public CallRules<V> withThrottling(Throttling<V> keys) {
    return new CallRules<>(
        order,
        timeout,
        concurrency,
        rate,
        attempts,
        firstBackoff,
        longestBackoff,
        keys,
        maxRecords,
        maxBytes);
  }

  public CallRules<V> withGate(long records, long bytes) {
    return new CallRules<>(
        order,
        timeout,
        concurrency,
        rate,
        attempts,
        firstBackoff,
        longestBackoff,
        throttling,
        records,
        bytes);
  }

  CallRules<V> orDefaults(int defaultConcurrency, int defaultAttempts) {
    return withConcurrency(concurrency == 0 ? defaultConcurrency : concurrency)
        .withAttempts(attempts == 0 ? defaultAttempts : attempts);
  }
}
