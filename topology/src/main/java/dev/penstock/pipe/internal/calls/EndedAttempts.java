package dev.penstock.pipe.internal.calls;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Where workers leave the ended attempts of one pipe's partition. Thread-safe. */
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
