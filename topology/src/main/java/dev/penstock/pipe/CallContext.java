package dev.penstock.pipe;

import java.time.Duration;

/**
 * What a call knows of its record. Safe to use from any thread.
 *
 * <pre>{@code
 * orders.io("price", policy, (order, call) -> client.price(order, call.idempotencyKey()));
 * }</pre>
 */
public interface CallContext extends RecordInfo {
  /** Returns a UUID that is the same for every attempt at this record, also after a crash. */
  String idempotencyKey();

  /** Returns the number of this attempt, from 1. An attempt cut off by a crash is not counted. */
  int attempt();

  /**
   * Pauses further calls that have this call's throttle key. The pause begins when this call ends,
   * and it survives a crash. Unlike {@link RetryAfterException}, it lets this call return a result.
   */
  void pauseThrottleKey(Duration pause);
}
