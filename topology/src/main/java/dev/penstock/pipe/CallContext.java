package dev.penstock.pipe;

import java.time.Duration;

/** What a call knows of its record. Safe to use from any thread. */
public interface CallContext extends RecordInfo {
  /** Returns a UUID that is the same for every attempt at this record, also after a crash. */
  String idempotencyKey();

  /** Returns the number of this attempt, from 1. An attempt cut off by a crash is not counted. */
  int attempt();

  /**
   * Holds back further calls with this call's throttle key, from when this call ends. The pause is
   * stored. Unlike {@link RetryAfterException}, it lets this call give a result.
   */
  void pauseThrottleKey(Duration pause);
}
