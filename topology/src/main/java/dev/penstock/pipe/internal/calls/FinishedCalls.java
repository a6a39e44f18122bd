package dev.penstock.pipe.internal.calls;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The records of a partition whose last attempt has ended, and whose outcomes are still to be
 * passed on. They leave in the order in which they ended, or in that of the input. Stream thread
 * only.
 */
public final class FinishedCalls<V> {
  private final boolean inInputOrder;
  private final Queue<Attempt<V>> finished;

  /**
   * The timestamp of every stored record, by its sequence number. It is kept only for input order.
   */
  private final TreeMap<Long, Long> stored = new TreeMap<>();

  private long bytes;

  public FinishedCalls(boolean inInputOrder) {
    this.inInputOrder = inInputOrder;
    this.finished =
        inInputOrder
            ? new PriorityQueue<>(Comparator.comparingLong(attempt -> attempt.queued().sequence()))
            : new ArrayDeque<>();
  }

  /** Notes a record that has come to the pipe. */
  public void expect(long sequence, long timestamp) {
    if (inInputOrder) {
      stored.put(sequence, timestamp);
    }
  }

  public void add(Attempt<V> attempt) {
    finished.add(attempt);
    bytes += attempt.queued().bytes();
  }

  /** Returns the attempt whose outcome may be passed on now, if there is one. */
  public @Nullable Attempt<V> peek() {
    Attempt<V> first = finished.peek();
    return first != null && (!inInputOrder || first.queued().sequence() == stored.firstKey())
        ? first
        : null;
  }

  public void removeFirst() {
    bytes -= finished.remove().queued().bytes();
    stored.pollFirstEntry();
  }

  public int size() {
    return finished.size();
  }

  public long bytes() {
    return bytes;
  }

  /**
   * Returns the timestamp of the record whose result is next in input order, or the largest long.
   */
  public long nextTimestamp() {
    return stored.isEmpty() ? Long.MAX_VALUE : stored.firstEntry().getValue();
  }
}
