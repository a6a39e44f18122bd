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
final class NodeLifecycle implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeLifecycle.class);
  private static final long POLL_MILLIS = 20;

  private final CompletableFuture<Void> stop;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** Takes the future that asks the node to stop; a failure of the node fails it. */
  NodeLifecycle(CompletableFuture<Void> stop) {
    this.stop = stop;
  }

  /** Closes {@code part} when the node stops, before all that was opened earlier. */
  synchronized <T extends AutoCloseable> T closeOnStop(T part) {
    opened.push(part);
    return part;
  }

  void fail(Throwable cause) {
    stop.completeExceptionally(cause);
  }

  /** Stops the node if {@code work} fails. */
  void stopIfFails(CompletableFuture<?> work) {
    var unused =
        work.exceptionally(
            cause -> {
              fail(cause);
              return null;
            });
  }

  CompletableFuture<Void> stopped() {
    return stop.copy();
  }

  /** Throws the node's failure, or a {@link CancellationException} if it was asked to stop. */
  void throwIfStopping() {
    if (stop.isDone()) {
      stop.join();
      throw new CancellationException();
    }
  }

  /** Waits for a condition, or throws as {@link #throwIfStopping} does. */
  void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      throwIfStopping();
      Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
    throwIfStopping();
  }

  @Override
  public synchronized void close() {
    stop.complete(null);
    for (AutoCloseable part = opened.poll(); part != null; part = opened.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("Could not stop {} cleanly", part.getClass().getSimpleName(), e);
      }
    }
  }
}
