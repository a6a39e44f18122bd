package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.CallRules;
import java.time.Duration;
import java.util.function.Function;

/**
 * How an {@code io} or {@code compute} pipe runs its calls. Immutable.
 *
 * <pre>{@code
 * CallPolicy.<Order>orderedByKey(ofSeconds(10)).concurrency(200).ratePerSecond(50).attempts(8)
 * }</pre>
 */
public final class CallPolicy<V> {
  private final CallRules<V> rules;

  private CallPolicy(CallRules<V> rules) {
    this.rules = rules;
  }

  /** One key's calls run one at a time, in order, across retries. Keyless records are unordered. */
  public static <V> CallPolicy<V> orderedByKey(Duration timeout) {
    return new CallPolicy<>(CallRules.of(CallRules.Order.BY_KEY, positive("timeout", timeout)));
  }

  /** Results appear as calls finish. */
  public static <V> CallPolicy<V> unordered(Duration timeout) {
    return new CallPolicy<>(CallRules.of(CallRules.Order.NONE, positive("timeout", timeout)));
  }

  /** Calls at once on one instance. Default: 64 for {@code io}, the cores for {@code compute}. */
  public CallPolicy<V> concurrency(int calls) {
    return new CallPolicy<>(rules.withConcurrency((int) positive("concurrency", calls)));
  }

  /** Starts per second over all instances; each partition has an equal share. Default: no limit. */
  public CallPolicy<V> ratePerSecond(double calls) {
    return new CallPolicy<>(rules.withRate(positive("rate", calls)));
  }

  /** Attempts before a call fails for good. Default: 10 for {@code io}, 1 for {@code compute}. */
  public CallPolicy<V> attempts(int attempts) {
    return new CallPolicy<>(rules.withAttempts((int) positive("attempts", attempts)));
  }

  /** The wait before a retry doubles from first to longest, with jitter. Default: 200 ms to 1 m. */
  public CallPolicy<V> backoff(Duration first, Duration longest) {
    return new CallPolicy<>(
        rules.withBackoff(positive("back-off", first), positive("back-off", longest)));
  }

  /**
   * Gives each throttle key, such as a domain or a tenant, limits of its own. Keys are served in
   * turn. Route the set's input by the same key to make the limits hold across instances.
   */
  public CallPolicy<V> throttledBy(
      Function<? super V, String> throttleKey, Function<String, Throttle> limits) {
    return new CallPolicy<>(rules.withThrottling(new CallRules.Throttling<>(throttleKey, limits)));
  }

  /**
   * A partition's input is paused while this much is pending, and resumed at half of it; the
   * backlog then stays in Kafka. Default: 10,000 records or 16 MiB.
   */
  public CallPolicy<V> maxPending(int records, long bytes) {
    positive("pending limit", (double) Math.min(records, bytes));
    return new CallPolicy<>(rules.withGate(records, bytes));
  }

  /**
   * Never pauses the input, so that one crowded throttle key holds up no other. Only for a queue
   * that something else bounds: each pending record takes about 200 bytes of heap.
   */
  public CallPolicy<V> ungated() {
    return new CallPolicy<>(rules.withGate(Long.MAX_VALUE, Long.MAX_VALUE));
  }

  CallRules<V> rules() {
    return rules;
  }

  private static double positive(String what, double amount) {
    if (amount > 0) {
      return amount;
    }
    throw new IllegalArgumentException("The " + what + " must be above zero, not " + amount);
  }

  private static Duration positive(String what, Duration amount) {
    positive(what, (double) amount.toMillis());
    return amount;
  }
}
