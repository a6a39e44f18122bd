package dev.penstock.node.internal.hosting;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.penstock.node.Resource;
import dev.penstock.node.Setup;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tracks whether a node has to stop, and closes everything that it has opened in reverse order.
 * This class is thread-safe.
 */
final class NodeLifecycle implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeLifecycle.class);
  private static final long POLL_MILLIS = 20;

  private record Opened(String name, AutoCloseable part) {}

  private final CompletableFuture<Void> stop;
  private final Deque<Opened> opened = new ArrayDeque<>();

  /**
   * Takes the future that anyone may complete to ask the node to stop. If the node fails, the
   * future fails with the cause.
   */
  NodeLifecycle(CompletableFuture<Void> stop) {
    this.stop = stop;
  }

  /** Closes {@code part} when the node stops, before anything that was opened earlier. */
  synchronized <T extends AutoCloseable> T closeOnStop(T part) {
    opened.push(new Opened(part.getClass().getSimpleName(), part));
    return part;
  }

  /** Opens an application's resource now, and closes it as {@link #closeOnStop} does. */
  synchronized void open(Resource<?> resource, Setup setup) {
    opened.push(new Opened(resource.toString(), resource.open(setup)));
  }

  void fail(Throwable cause) {
    stop.completeExceptionally(cause);
  }

  /** Stops the node if {@code work} fails. */
  void stopIfFails(CompletableFuture<?> work) {
    Future.fromCompletionStage(work).onFailure(this::fail);
  }

  CompletableFuture<Void> stopped() {
    return stop.copy();
  }

  /**
   * Throws the cause if the node has failed, and a {@link CancellationException} if it was asked to
   * stop. Otherwise it returns.
   */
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
    for (Opened last = opened.poll(); last != null; last = opened.poll()) {
      try {
        last.part().close();
      } catch (Exception e) {
        LOG.warn("Could not stop {} cleanly", last.name(), e);
      }
    }
  }
}
