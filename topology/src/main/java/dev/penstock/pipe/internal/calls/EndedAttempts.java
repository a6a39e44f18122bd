package dev.penstock.pipe.internal.calls;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The queue through which worker threads hand ended attempts back to the stream thread. Each
 * partition of a call pipe has one. Thread-safe.
 */
public final class EndedAttempts {
  private final Queue<Attempt<?, ?>> ended = new ConcurrentLinkedQueue<>();
  final AtomicInteger waitingForSlot = new AtomicInteger();

  public @Nullable Attempt<?, ?> peek() {
    return ended.peek();
  }

  public void removeFirst() {
    ended.remove();
  }

  public int waitingForSlot() {
    return waitingForSlot.get();
  }

  void add(Attempt<?, ?> attempt) {
    ended.add(attempt);
  }
}
