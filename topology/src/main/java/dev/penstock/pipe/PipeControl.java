package dev.penstock.pipe;

import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;

/**
 * Changes how a call pipe, such as {@code io} or {@code compute}, runs, on all instances and
 * without a restart.
 *
 * <pre>{@code
 * host.pipe("price").setRatePerSecond(20).join();
 * host.pipe("price").pause().join();
 * }</pre>
 *
 * <p>A change is kept in Kafka, so it also holds after restarts and new deployments, until it is
 * undone. Each future completes once the change is durable and applies on this instance. The other
 * instances follow within a second. It fails with {@link UnavailableException} if Kafka does not
 * confirm the change.
 */
public interface PipeControl {
  /** Returns {@code <pipeline>.<pipe>}. */
  String name();

  Settings settings();

  /** Lets no further call start. Calls in flight finish, and records wait as in an outage. */
  CompletableFuture<Void> pause();

  CompletableFuture<Void> resume();

  /**
   * Overrides {@link CallPolicy#ratePerSecond}. {@link Double#POSITIVE_INFINITY} lifts the limit.
   *
   * @throws IllegalArgumentException if the rate is not above zero
   */
  CompletableFuture<Void> setRatePerSecond(double calls);

  /**
   * Overrides {@link CallPolicy#concurrency}, which counts the calls of one instance.
   *
   * @throws IllegalArgumentException if it is below 1
   */
  CompletableFuture<Void> setConcurrency(int calls);

  /** Goes back to the rate and the concurrency of the pipe's policy. */
  CompletableFuture<Void> resetLimits();

  /**
   * How a pipe runs now.
   *
   * @param ratePerSecond empty if there is no limit
   * @param overridden whether the rate or the concurrency has been set in place of the policy's
   */
  record Settings(
      boolean paused, OptionalDouble ratePerSecond, int concurrency, boolean overridden) {}
}
