package dev.penstock.pipe.internal.calls;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.BatchResult;
import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.RetryAfterException;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of the user's function, for one record or a batch. The stream thread creates it, a worker
 * thread runs it, and it ends exactly once.
 */
public final class Invocation<V> implements LimitedCall {
  private static final long INTERRUPT_GRACE_MILLIS = 1000;
  private static final Duration SERDE_OUTAGE_PAUSE = Duration.ofSeconds(1);

  /** What the invocations of one pipe's partition share. */
  public record Setup<V>(
      CallDefinition<V, ?> pipe, ValueFormat<V> format, Callee callee, EndedCalls<V> ended) {}

  private final Setup<V> setup;
  private final Callee callee;
  private final List<Attempt<V>> attempts;
  private final ThrottleQueue throttleQueue;
  private final int pausesKnown;
  private final boolean probe;

  // Guarded by this.
  private boolean ended;
  private boolean failedAsWhole;
  private @Nullable Thread thread;
  private @Nullable Future<?> future;
  private long pauseMillis;
  private boolean abandoned;

  /** Prepares a call for records that share a throttle key. */
  public Invocation(
      Setup<V> setup, List<QueuedCall> records, Function<QueuedCall, HeldRecord> inputs) {
    this.setup = setup;
    this.callee = setup.callee();
    this.attempts = new ArrayList<>(records.size());
    this.throttleQueue = records.get(0).throttleQueue;
    this.pausesKnown = throttleQueue.pausesHandled;
    this.probe = records.get(0).probe;
    for (QueuedCall queued : records) {
      attempts.add(new Attempt<>(this, queued, inputs.apply(queued)));
    }
    setup.ended().waitingForSlot.incrementAndGet();
  }

  public List<Attempt<V>> attempts() {
    return attempts;
  }

  /** Returns whether the call itself failed, so that it is not known which record is at fault. */
  public synchronized boolean failedAsWhole() {
    return failedAsWhole;
  }

  /** Returns how long the call asked to pause its throttle key, or 0 if it did not ask. */
  public synchronized long pauseMillis() {
    return pauseMillis;
  }

  /** Stops the call, because its partition has moved away. */
  @Override
  public void cancel() {
    stop(new Outcome.Again());
  }

  synchronized void pauseThrottleKey(Duration pause) {
    if (!ended) {
      pauseMillis =
          Math.max(pauseMillis, Math.min(MILLISECONDS.convert(pause), Long.MAX_VALUE / 2));
    }
  }

  @Override
  public void gotSlot() {
    setup.ended().waitingForSlot.decrementAndGet();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback is where the failure is handled.
  @Override
  public void run() {
    throttleQueue.lastStart = callee.workers.now();
    List<Attempt<V>> called = readInputs();
    if (called.isEmpty() || !begin()) {
      end(new Outcome.Again());
      callee.limiter.release();
      return;
    }
    long started = System.nanoTime();
    Runnable cancelAlarm =
        callee.workers.after(setup.pipe().rules().timeout.toMillis(), this::timeOut);
    CallTracer.Spans spans = callee.tracer.start(called);
    CompletableFuture<?> call = call(called, spans);
    boolean stopped = returned(call);
    call.whenComplete(
        (answer, failure) -> {
          cancelAlarm.run();
          callee.limiter.record(System.nanoTime() - started);
          if (failure == null) {
            endWithAnswer(called, answer);
          } else {
            end(outcomeOf(failure));
          }
          releaseSlot();
          spans.stop();
        });
    if (stopped) {
      call.cancel(true);
    }
  }

  /** Returns the attempts that have a value to call with, and gives the others their outcomes. */
  private List<Attempt<V>> readInputs() {
    List<Attempt<V>> readable = new ArrayList<>(attempts.size());
    for (Attempt<V> attempt : attempts) {
      if (attempt.input().getValue() == null) {
        decide(attempt, new Outcome.Tombstone());
        continue;
      }
      try {
        attempt.value = setup.format().read(attempt.input());
        readable.add(attempt);
      } catch (RuntimeException | LinkageError | StackOverflowError e) {
        decide(
            attempt,
            outcomeOf(
                Failures.isOutage(e)
                    ? new RetryAfterException(SERDE_OUTAGE_PAUSE)
                    : new NoRetryException(
                        "The stored input cannot be read: " + e.getMessage(), e)));
      }
    }
    return readable;
  }

  /**
   * Returns whether the call may still start. While it waited for a slot, it may have been
   * cancelled, its pipe or its throttle key may have been paused, or the callee may have gone down.
   */
  private synchronized boolean begin() {
    if (ended
        || !callee.acceptsCalls()
        || throttleQueue.pausesAsked.get() != pausesKnown
        || (!probe && callee.outages.isDown(throttleQueue.key, callee.workers.now()))) {
      return false;
    }
    thread = Thread.currentThread();
    return true;
  }

  private CompletableFuture<?> call(List<Attempt<V>> called, CallTracer.Spans spans) {
    try (AutoCloseable scope = spans.enter()) {
      return setup.pipe().call().start(Collections.unmodifiableList(called)).toCompletableFuture();
    } catch (Throwable failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  /** Returns whether the invocation was stopped while its thread was in the call. */
  private synchronized boolean returned(Future<?> call) {
    thread = null;
    future = call;
    if (!ended) {
      return false;
    }
    Thread.interrupted();
    callee.stuckCalls.returned(this);
    return true;
  }

  private synchronized void endWithAnswer(List<Attempt<V>> called, @Nullable Object answer) {
    List<? extends BatchResult<?>> results =
        answer == null ? List.of() : setup.pipe().call().results(answer);
    for (int i = 0; i < called.size(); i++) {
      BatchResult<?> result = results.size() == called.size() ? results.get(i) : null;
      Outcome outcome;
      if (result instanceof BatchResult.Failure<?> failure) {
        outcome =
            outcomeOf(
                requireNonNullElseGet(
                    failure.cause(), () -> new NoRetryException("The call failed with no cause")));
      } else if (result instanceof BatchResult.Success<?> success && success.value() != null) {
        outcome = new Outcome.Result(success.value());
      } else {
        outcome =
            new Outcome.Failure(
                new NoRetryException(
                    answer == null || results.size() == called.size()
                        ? "The call returned null"
                        : "The call returned %d results for %d records"
                            .formatted(results.size(), called.size())));
      }
      decide(called.get(i), outcome);
    }
    end(new Outcome.Again());
  }

  private Outcome outcomeOf(Throwable failure) {
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof RetryAfterException later) {
      pauseThrottleKey(Duration.ofMillis(1));
      pauseThrottleKey(later.delay());
      return new Outcome.Again();
    }
    return new Outcome.Failure(cause);
  }

  private synchronized void decide(Attempt<V> attempt, Outcome outcome) {
    if (attempt.outcome == null) {
      attempt.outcome = outcome;
    }
  }

  /** Ends the invocation, and gives an outcome to each attempt that has none yet. */
  private synchronized void end(Outcome ofTheRest) {
    if (ended) {
      return;
    }
    attempts.forEach(attempt -> decide(attempt, ofTheRest));
    ended = true;
    failedAsWhole = ofTheRest instanceof Outcome.Failure;
    if (pauseMillis > 0) {
      throttleQueue.pausesAsked.incrementAndGet();
    }
    setup.ended().add(this);
  }

  private void timeOut() {
    long millis = setup.pipe().rules().timeout.toMillis();
    stop(new Outcome.Failure(new TimeoutException("No answer within " + millis + " ms")));
  }

  private void stop(Outcome how) {
    Future<?> running;
    synchronized (this) {
      if (ended) {
        return;
      }
      running = future;
      if (thread != null) {
        // The order keys are blocked before the outcome is queued. Otherwise a key's next call
        // could start while this thread is still in the callee.
        callee.stuckCalls.interrupted(this);
        thread.interrupt();
        callee.workers.after(INTERRUPT_GRACE_MILLIS, this::abandonThread);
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
      callee.stuckCalls.overdue(this, thread);
      if (!callee.limiter.abandon()) {
        return;
      }
      abandoned = true;
    }
    callee.limiter.release();
  }

  private void releaseSlot() {
    boolean left;
    synchronized (this) {
      left = abandoned;
    }
    if (left) {
      callee.limiter.abandonedThreadEnded();
    } else {
      callee.limiter.release();
    }
  }
}
