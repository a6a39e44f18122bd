package dev.penstock.pipe;

/**
 * A pipe with state and timers for each key. It runs on the stream thread, so it must not block,
 * and it keeps what it must remember in stores, never in fields.
 *
 * <pre>{@code
 * KeyedPipe<Order, Order> rememberLast = (order, context) -> context.state(LAST).set(order);
 * orders.keyed("remember-last", rememberLast, LAST);
 * }</pre>
 */
@FunctionalInterface
public interface KeyedPipe<V, R> {
  void onRecord(V value, KeyedContext<R> context) throws Exception;

  /**
   * Called for a tombstone, if the flow {@link Topic#keepingTombstones keeps them}. By default it
   * is passed on, and the key's state stays.
   */
  default void onTombstone(KeyedContext<R> context) throws Exception {
    context.emitTombstone();
  }

  /** Called once for a timer that came due, with or without further input. */
  default void onTimer(String timer, KeyedContext<R> context) throws Exception {}
}
