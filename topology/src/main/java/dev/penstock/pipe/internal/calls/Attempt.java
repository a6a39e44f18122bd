package dev.penstock.pipe.internal.calls;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.CallContext;
import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.RetryAfterException;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.EnvelopeInfo;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One try at a call. The stream thread creates it, a worker thread runs it, and it ends exactly
 * once.
 */
public final class Attempt<V, R> implements CallContext, EnvelopeInfo {
  private static final long INTERRUPT_GRACE_MILLIS = 1000;
  private static final Duration SERDE_OUTAGE_PAUSE = Duration.ofSeconds(1);

  /** What the attempts of one pipe's partition share. */
  public record Setup<V, R>(
      CallDefinition<V, R> pipe,
      ValueFormat<V> format,
      Callee callee,
      EndedAttempts endedAttempts) {}

  private final Setup<V, R> setup;
  private final QueuedCall queued;
  private final HeldRecord input;
  private final Envelope envelope;
  private final int number;
  private final int pausesKnown;
  private final boolean probe;

  // Guarded by this.
  private @Nullable Outcome outcome;
  private @Nullable Thread thread;
  private @Nullable Future<?> future;
  private long pauseMillis;
  private boolean abandoned;

  public Attempt(Setup<V, R> setup, QueuedCall queued, HeldRecord input) {
    this.setup = setup;
    this.queued = queued;
    this.input = input;
    this.envelope = Envelope.of(input);
    this.number = queued.failedAttempts + 1;
    this.probe = queued.probe;
    this.pausesKnown = queued.throttleQueue.pausesHandled;
    setup.endedAttempts().waitingForSlot.incrementAndGet();
  }

  public QueuedCall queued() {
    return queued;
  }

  public HeldRecord input() {
    return input;
  }

  public synchronized Outcome outcome() {
    return requireNonNull(outcome);
  }

  /** Returns how long the call asked to pause its throttle key, or 0 if it did not ask. */
  public synchronized long pauseMillis() {
    return pauseMillis;
  }

  /** Stops the call, because its partition has moved away. */
  public void cancel() {
    stop(new Outcome.Again());
  }

  @Override
  public Envelope envelope() {
    return envelope;
  }

  @Override
  public String idempotencyKey() {
    return input.getId();
  }

  @Override
  public int attempt() {
    return number;
  }

  @Override
  public synchronized void pauseThrottleKey(Duration pause) {
    if (outcome == null) {
      pauseMillis =
          Math.max(pauseMillis, Math.min(MILLISECONDS.convert(pause), Long.MAX_VALUE / 2));
    }
  }

  boolean isProbe() {
    return probe;
  }

  void gotSlot() {
    setup.endedAttempts().waitingForSlot.decrementAndGet();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback is where the failure is handled.
  void run() {
    queued.throttleQueue.lastStart = setup.callee().workers.now();
    if (!begin()) {
      end(new Outcome.Again());
      setup.callee().limiter.release();
      return;
    }
    long started = System.nanoTime();
    Runnable cancelAlarm =
        setup.callee().workers.after(setup.pipe().rules().timeout.toMillis(), this::timeOut);
    CompletableFuture<R> call = call();
    boolean stopped = returned(call);
    call.whenComplete(
        (result, failure) -> {
          cancelAlarm.run();
          setup.callee().limiter.record(System.nanoTime() - started);
          end(outcomeOf(result, failure));
          releaseSlot();
        });
    if (stopped) {
      call.cancel(true);
    }
  }

  /**
   * Returns whether the call may still start. While the attempt waited for a slot, it may have been
   * cancelled, its throttle key may have been paused, or the callee may have gone down.
   */
  private synchronized boolean begin() {
    if (outcome != null
        || queued.throttleQueue.pausesAsked.get() != pausesKnown
        || (!probe
            && setup.callee().outages.isDown(queued.throttleKey(), setup.callee().workers.now()))) {
      return false;
    }
    thread = Thread.currentThread();
    return true;
  }

  private CompletableFuture<R> call() {
    V value;
    try {
      value = setup.format().read(input);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(
          Failures.isOutage(e)
              ? new RetryAfterException(SERDE_OUTAGE_PAUSE)
              : new NoRetryException("The stored input cannot be read: " + e.getMessage(), e));
    }
    try {
      return setup.pipe().call().call(value, this).toCompletableFuture();
    } catch (Throwable failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  /** Returns whether the attempt was stopped while its thread was in the call. */
  private synchronized boolean returned(Future<?> call) {
    thread = null;
    future = call;
    if (outcome == null) {
      return false;
    }
    Thread.interrupted();
    setup.callee().stuckCalls.returned(this);
    return true;
  }

  private Outcome outcomeOf(@Nullable R result, @Nullable Throwable failure) {
    if (failure == null) {
      return result == null
          ? new Outcome.Failure(new NoRetryException("The call returned null"))
          : new Outcome.Result(result);
    }
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof RetryAfterException later) {
      pauseThrottleKey(Duration.ofMillis(1));
      pauseThrottleKey(later.delay());
      return new Outcome.Again();
    }
    return new Outcome.Failure(cause);
  }

  private synchronized void end(Outcome how) {
    if (outcome != null) {
      return;
    }
    outcome = how;
    if (pauseMillis > 0) {
      queued.throttleQueue.pausesAsked.incrementAndGet();
    }
    setup.endedAttempts().add(this);
  }

  private void timeOut() {
    long millis = setup.pipe().rules().timeout.toMillis();
    stop(new Outcome.Failure(new TimeoutException("No answer within " + millis + " ms")));
  }

  private void stop(Outcome how) {
    Future<?> running;
    synchronized (this) {
      if (outcome != null) {
        return;
      }
      running = future;
      if (thread != null) {
        // The order key is blocked before the outcome is queued. Otherwise the key's next call
        // could start while this thread is still in the callee.
        setup.callee().stuckCalls.interrupted(this);
        thread.interrupt();
        setup.callee().workers.after(INTERRUPT_GRACE_MILLIS, this::abandonThread);
      }
      end(how);
    }
    if (running != null) {
      running.cancel(true);
    }
  }

  private void abandonThread() {
    synchronized (this) {
      if (thread == null) {
        return;
      }
      setup.callee().stuckCalls.overdue(this, thread);
      if (!setup.callee().limiter.abandon()) {
        return;
      }
      abandoned = true;
    }
    setup.callee().limiter.release();
  }

  private void releaseSlot() {
    boolean left;
    synchronized (this) {
      left = abandoned;
    }
    if (left) {
      setup.callee().limiter.abandonedThreadEnded();
    } else {
      setup.callee().limiter.release();
    }
  }
}
