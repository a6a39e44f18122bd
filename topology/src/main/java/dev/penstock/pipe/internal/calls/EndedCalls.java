package dev.penstock.pipe.internal.calls;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The queue through which worker threads hand ended calls back to the stream thread. Each partition
 * of a call pipe has one. Thread-safe.
 */
public final class EndedCalls<V> {
  private final Queue<Invocation<V>> ended = new ConcurrentLinkedQueue<>();
  final AtomicInteger waitingForSlot = new AtomicInteger();

  public boolean isEmpty() {
    return ended.isEmpty();
  }

  public @Nullable Invocation<V> poll() {
    return ended.poll();
  }

  public int waitingForSlot() {
    return waitingForSlot.get();
  }

  void add(Invocation<V> invocation) {
    ended.add(invocation);
  }
}
