package dev.penstock.pipe.internal.graph;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Throttle;
import dev.penstock.pipe.internal.step.TopicLimits;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link CallPolicy}. A policy changes them only in a new copy, before any other
 * thread can see it.
 */
public final class CallRules<V> {
  /** How to find a value's throttle key, and that key's limits. */
  public record Throttling<V>(Function<? super V, String> key, Function<String, Throttle> limits) {}

  public static final Throttle UNLIMITED = new Throttle(Integer.MAX_VALUE, Duration.ZERO);

  public final boolean orderedByKey;
  public final Duration timeout;

  /** Zero stands for the default of the pipe's kind. */
  public int concurrency;

  /** Calls started in a second, or zero for no limit. */
  public double rate;

  /** Zero stands for the default of the pipe's kind. */
  public int attempts;

  public Duration firstBackoff = Duration.ofMillis(200);
  public Duration longestBackoff = Duration.ofMinutes(1);

  /** How long the pipe waits for a callee that is down. Null stands for the default. */
  public @Nullable Duration longestOutage;

  public @Nullable Throttling<V> throttling;
  public boolean inInputOrder;

  public long maxRecords = 10_000;
  public long maxBytes = 16 << 20;

  public CallRules(boolean orderedByKey, Duration timeout) {
    this.orderedByKey = orderedByKey;
    this.timeout = timeout;
  }

  /** Returns a copy of these rules with a change made to it. */
  public CallRules<V> with(Consumer<CallRules<V>> change) {
    CallRules<V> copy = new CallRules<>(orderedByKey, timeout);
    copy.concurrency = concurrency;
    copy.rate = rate;
    copy.attempts = attempts;
    copy.firstBackoff = firstBackoff;
    copy.longestBackoff = longestBackoff;
    copy.longestOutage = longestOutage;
    copy.throttling = throttling;
    copy.inInputOrder = inInputOrder;
    copy.maxRecords = maxRecords;
    copy.maxBytes = maxBytes;
    change.accept(copy);
    return copy;
  }

  /** Returns a value's throttle key, which is empty if calls are not throttled. */
  public String throttleKeyOf(V value) {
    String key = throttling == null ? "" : throttling.key().apply(value);
    TopicLimits.checkSize("a throttle key", key.length(), TopicLimits.MAX_BYTES / 10);
    return key;
  }

  public Throttle limitsOf(String throttleKey) {
    return throttling == null
        ? UNLIMITED
        : requireNonNull(throttling.limits().apply(throttleKey), "A throttle key has no limits");
  }

  /**
   * Returns the limits for a call that is stored already. If the user's function fails for its key,
   * it runs alone, because the record must not be lost.
   */
  public Throttle limitsOrStrictest(String throttleKey) {
    try {
      return limitsOf(throttleKey);
    } catch (RuntimeException e) {
      return new Throttle(1, Duration.ZERO);
    }
  }

  /** Returns whether too many pending calls pause the input. */
  public boolean gated() {
    return maxRecords != Long.MAX_VALUE;
  }

  /** Returns the wait after failed attempt number {@code attempt}; {@code jitter} is in [0, 1). */
  public long backoffMillis(int attempt, double jitter) {
    double doubled = Math.scalb((double) firstBackoff.toMillis(), attempt - 1);
    return (long)
        Math.ceil(Math.min(doubled, (double) longestBackoff.toMillis()) * (1 - jitter / 2));
  }
}
