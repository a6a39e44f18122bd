package dev.penstock.pipe;

/**
 * A pipe with state and timers for each key. It runs on the stream thread, so it must not block,
 * and it keeps what it must remember in stores, never in fields.
 */
@FunctionalInterface
public interface KeyedPipe<V, R> {
  void onRecord(V value, KeyedContext<R> context) throws Exception;

  /** Called once for a timer that came due, with or without further input. */
  default void onTimer(String timer, KeyedContext<R> context) throws Exception {}
}
