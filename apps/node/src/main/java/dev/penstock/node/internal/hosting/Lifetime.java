package dev.penstock.node.internal.hosting;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node has opened, and the news that it must stop. Thread-safe. */
final class Lifetime implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);
  private static final long GLANCE_MILLIS = 20;

  private final CompletableFuture<Void> end;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** Takes the future that asks the node to stop; a failure of the node fails it. */
  Lifetime(CompletableFuture<Void> end) {
    this.end = end;
  }

  /** Closes {@code part} when the node stops, before all that was opened earlier. */
  synchronized <T extends AutoCloseable> T own(T part) {
    opened.push(part);
    return part;
  }

  void fail(Throwable cause) {
    end.completeExceptionally(cause);
  }

  /** Stops the node if {@code vital} fails. */
  void dependOn(CompletableFuture<?> vital) {
    var unused =
        vital.exceptionally(
            cause -> {
              fail(cause);
              return null;
            });
  }

  CompletableFuture<Void> ended() {
    return end.copy();
  }

  /** Throws the node's failure, or a {@link CancellationException} if it was asked to stop. */
  void requireAlive() {
    if (end.isDone()) {
      end.join();
      throw new CancellationException();
    }
  }

  /** Waits for a condition, or throws as {@link #requireAlive} does. */
  void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      requireAlive();
      Uninterruptibles.sleepUninterruptibly(GLANCE_MILLIS, TimeUnit.MILLISECONDS);
    }
    requireAlive();
  }

  @Override
  public synchronized void close() {
    end.complete(null);
    for (AutoCloseable part = opened.poll(); part != null; part = opened.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("Could not stop {} cleanly", part.getClass().getSimpleName(), e);
      }
    }
  }
}
