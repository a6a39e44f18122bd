package dev.penstock.pipe;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link KeyedPipe} can read and do. Nothing takes effect unless the whole step does. */
public interface KeyedContext<R> extends RecordInfo {
  /** Returns the wall-clock time, which the test kit controls. */
  Instant now();

  /** Returns the partition of the set that this key lives in. */
  int partition();

  <T> StateValue<T> state(Store.OfValue<T> store);

  <T> StateMap<T> state(Store.OfMap<T> store);

  /** Returns the one map that all keys of this partition share. */
  <T> StateMap<T> partitionState(Store.OfMap<T> store);

  /** Sets or moves this key's timer of that name. Timers are stored, and survive a crash. */
  void setTimer(String timer, Instant due);

  void cancelTimer(String timer);

  /** Passes a value to the next pipe, with the current key and headers. */
  void emit(R value);

  /** Passes a value to the next pipe under another key. */
  void emit(String key, R value);

  /**
   * Sends a record to a declared exchange or topic. It belongs to no job or split. A null value is
   * a tombstone.
   */
  default <T> void send(Target<T> target, String key, @Nullable T value) {
    send(target, key, value, Map.of());
  }

  /** As {@link #send(Target, String, Object)}, with Kafka headers. */
  <T> void send(Target<T> target, String key, @Nullable T value, Map<String, byte[]> headers);
}
