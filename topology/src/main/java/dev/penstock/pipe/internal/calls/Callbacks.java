package dev.penstock.pipe.internal.calls;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Completes the futures that users get. Whatever a user chains to a future runs on the thread that
 * completes it and may block, so that must never be a thread which Kafka or a query needs.
 */
public final class Callbacks {
  /** It outlives every host, because closing a host fails the futures that are still open. */
  public static final Executor EXECUTOR = ThreadWorkers.forBlockingTasks("callback");

  private Callbacks() {}

  /** Returns a future with the same outcome, which completes on a thread of its own. */
  public static <T> CompletableFuture<T> handOff(CompletableFuture<T> internal) {
    return internal.isDone()
        ? internal.copy()
        : internal.whenCompleteAsync((result, failure) -> {}, EXECUTOR);
  }
}
