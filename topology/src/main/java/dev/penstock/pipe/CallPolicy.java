package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.CallRules;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * How a call pipe, such as {@code io}, {@code ioBatch} or {@code compute}, runs its calls.
 * Immutable.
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

  /**
   * One key's calls run one at a time, in order, also across retries. If a call times out and
   * ignores its interrupt, its key waits until that thread returns. Records with no key have no
   * order.
   */
  public static <V> CallPolicy<V> orderedByKey(Duration timeout) {
    return new CallPolicy<>(new CallRules<>(true, positive("timeout", timeout)));
  }

  /** Calls run in any order, and each result is passed on as soon as its call finishes. */
  public static <V> CallPolicy<V> unordered(Duration timeout) {
    return new CallPolicy<>(new CallRules<>(false, positive("timeout", timeout)));
  }

  /**
   * Sets how many calls run at once on one instance. The default is 64 for {@code io}, and the
   * number of cores for {@code compute}.
   */
  public CallPolicy<V> concurrency(int calls) {
    return with(copy -> copy.concurrency = (int) positive("concurrency", calls));
  }

  /**
   * Sets how many calls may start in a second, over all instances. The rate is shared by need, so
   * one busy partition can use all of it. By default there is no limit.
   */
  public CallPolicy<V> ratePerSecond(double calls) {
    return with(copy -> copy.rate = Double.isInfinite(positive("rate", calls)) ? 0 : calls);
  }

  /**
   * Sets how often a call is tried before it is given up. The default is 10 for {@code io}, and 1
   * for {@code compute}. With this set, attempts also count while the callee is down, unless you
   * add {@link #pauseOnOutage}.
   */
  public CallPolicy<V> attempts(int attempts) {
    return with(copy -> copy.attempts = (int) positive("attempts", attempts));
  }

  /**
   * Pauses the pipe, or one throttle key, while its callee is down, so that no record uses up its
   * attempts. The callee counts as down when calls for ten different records fail with no success
   * between them, or when every waiting record fails to connect. The pipe then probes it with one
   * call at a time in each partition, and resumes at the first success.
   *
   * <p>An {@code io} pipe does this by default, for a day, unless its policy sets {@link #attempts}
   * or its call overrides {@link Call#recover}.
   *
   * @param longest how long to wait before attempts count again
   */
  public CallPolicy<V> pauseOnOutage(Duration longest) {
    return with(copy -> copy.longestOutage = positive("longest outage", longest));
  }

  /**
   * Sets the wait before a retry. It starts at {@code first} and doubles up to {@code longest},
   * with jitter. By default it goes from 200 ms to one minute.
   */
  public CallPolicy<V> backoff(Duration first, Duration longest) {
    return with(
        copy -> {
          copy.firstBackoff = positive("back-off", first);
          copy.longestBackoff = positive("back-off", longest);
        });
  }

  /**
   * Gives each throttle key, such as a domain or a tenant, limits of its own. Keys are served in
   * turn. Route the set's input by the same key to make the limits hold across instances.
   */
  public CallPolicy<V> throttledBy(
      Function<? super V, String> throttleKey, Function<String, Throttle> limits) {
    return with(copy -> copy.throttling = new CallRules.Throttling<>(throttleKey, limits));
  }

  /**
   * Limits the records that wait in this pipe. At the limit, the partition's input is paused until
   * half of them have gone, so the backlog stays in Kafka. The default is 10,000 records or 16 MiB.
   */
  public CallPolicy<V> maxPending(int records, long bytes) {
    positive("pending limit", (double) Math.min(records, bytes));
    return with(
        copy -> {
          copy.maxRecords = records;
          copy.maxBytes = bytes;
        });
  }

  /**
   * Turns off the limit of {@link #maxPending}, so that one crowded throttle key cannot pause the
   * input of the others. Use this only if something else bounds the number of waiting records,
   * because each takes about 200 bytes of heap.
   */
  public CallPolicy<V> ungated() {
    return maxPending(Integer.MAX_VALUE, Long.MAX_VALUE)
        .with(copy -> copy.maxRecords = Long.MAX_VALUE);
  }

  /**
   * Passes the results of a partition on in the order of their inputs, as a blocking call would.
   * The calls still run at once, but a slow record holds back the results after it.
   */
  public CallPolicy<V> inInputOrder() {
    return with(copy -> copy.inInputOrder = true);
  }

  CallRules<V> rules() {
    return rules;
  }

  private CallPolicy<V> with(Consumer<CallRules<V>> change) {
    return new CallPolicy<>(rules.with(change));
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
