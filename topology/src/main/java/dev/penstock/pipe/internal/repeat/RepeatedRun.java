package dev.penstock.pipe.internal.repeat;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.CallSchedule;
import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.Repeat;
import dev.penstock.pipe.RepeatContext;
import dev.penstock.pipe.RetryAfterException;
import dev.penstock.pipe.internal.calls.Callee;
import dev.penstock.pipe.internal.calls.LimitedCall;
import dev.penstock.pipe.internal.kinds.RepeatDefinition;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.EnvelopeInfo;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.PendingCall;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One run of a repeating call, from when its value is read until it has an outcome. It never
 * touches the store: it queues itself for the stream thread when it has ended. Thread-safe.
 */
public final class RepeatedRun<V, R> implements LimitedCall, RepeatContext, EnvelopeInfo {
  /**
   * What the runs of one partition share.
   *
   * @param waitingForSlot how many runs wait for the pipe's concurrency
   */
  public record Setup<V, R>(
      RepeatDefinition<V, R> pipe,
      ValueFormat<V> format,
      Callee callee,
      ThrottleLanes lanes,
      AtomicInteger waitingForSlot,
      Queue<RepeatedRun<V, R>> ended) {}

  /**
   * How a run ended. It has neither an outcome nor a failure if the call was not made, or is simply
   * to be made again.
   *
   * @param pausedUntil when the pause that the call asked for ends, or 0 if it asked for none
   */
  public record End<V, R>(
      long time, @Nullable Repeat<V, R> outcome, @Nullable Throwable failure, long pausedUntil) {}

  private final Setup<V, R> setup;
  private final ScheduledCall call;
  private final PendingCall stored;
  private final int bytes;
  private final int attempt;
  private final AtomicBoolean holdsThrottleKey = new AtomicBoolean();
  private final AtomicLong pauseMillis = new AtomicLong();
  private final AtomicBoolean finished = new AtomicBoolean();

  ThrottleLanes.@Nullable Lane lane;
  private volatile @Nullable Future<?> future;
  private volatile @Nullable End<V, R> end;

  /** Whether the run counts as in flight, which a drain waits for. */
  private final AtomicBoolean inFlight = new AtomicBoolean();

  public RepeatedRun(Setup<V, R> setup, ScheduledCall call, byte[] entry) {
    this.setup = setup;
    this.call = call;
    this.stored = Codec.CALL.read(entry);
    this.bytes = entry.length;
    this.attempt = call.failures + 1;
  }

  public ScheduledCall call() {
    return call;
  }

  public HeldRecord input() {
    return stored.getInput();
  }

  public String throttleKey() {
    return stored.getThrottleKey();
  }

  /** Returns how a run that has been queued for the stream thread ended. */
  public End<V, R> end() {
    return requireNonNull(end);
  }

  /**
   * Queues the run for the stream thread once more, when its result has been written. It then has
   * an outcome with no result, or else the failure of the write.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback is where the failure is handled.
  public void endAgainAfter(CompletableFuture<?> written) {
    End<V, R> first = end();
    Repeat<V, R> outcome = requireNonNull(first.outcome());
    Repeat<V, R> rest =
        new Repeat<>(outcome.interval(), Optional.empty(), Optional.empty(), outcome.note(), true);
    written.whenComplete(
        (done, failure) -> {
          end =
              failure == null
                  ? new End<>(first.time(), rest, null, 0)
                  : new End<>(now().toEpochMilli(), null, Failures.unwrap(failure), 0);
          setup.ended().add(this);
        });
  }

  /** Notes that the stream thread is done with the run, so that a drain need not wait for it. */
  public void settle() {
    if (inFlight.getAndSet(false)) {
      setup.callee().inFlight.decrementAndGet();
    }
  }

  int bytes() {
    return bytes;
  }

  /** Asks for one of the pipe's slots. The run's lane has allowed it to start. */
  void submit() {
    holdsThrottleKey.set(true);
    call.state = CallSchedule.State.SCHEDULED;
    setup.waitingForSlot().incrementAndGet();
    setup.callee().limiter.submit(this);
  }

  @Override
  public void gotSlot() {
    setup.waitingForSlot().decrementAndGet();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback is where the failure is handled.
  public void run() {
    Callee callee = setup.callee();
    callee.inFlight.incrementAndGet();
    inFlight.set(true);
    if (!setup.lanes().start(requireNonNull(lane)) || !callee.acceptsCalls() || !call.isCurrent()) {
      cancel();
      callee.limiter.release();
      return;
    }
    call.state = CallSchedule.State.RUNNING;
    long started = System.nanoTime();
    long timeout = setup.pipe().rules().timeout.toMillis();
    Runnable cancelAlarm =
        callee.workers.after(
            timeout, () -> stop(new TimeoutException("No answer within " + timeout + " ms")));
    CompletableFuture<Repeat<V, R>> running = start();
    future = running;
    running.whenComplete(
        (outcome, failure) -> {
          cancelAlarm.run();
          callee.limiter.record(System.nanoTime() - started);
          if (failure == null && outcome == null) {
            finish(null, new NoRetryException("The call returned null"));
          } else {
            finish(outcome, failure == null ? null : Failures.unwrap(failure));
          }
          callee.limiter.release();
        });
    if (finished.get()) {
      running.cancel(true);
    }
  }

  @Override
  public void cancel() {
    stop(null);
    settle();
  }

  @Override
  public Envelope envelope() {
    return Envelope.of(input());
  }

  @Override
  public String idempotencyKey() {
    return input().getId();
  }

  @Override
  public int attempt() {
    return attempt;
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(setup.callee().workers.now());
  }

  @Override
  public Instant due() {
    return Instant.ofEpochMilli(call.due);
  }

  @Override
  public Optional<Instant> lastCall() {
    return call.lastCallEnd();
  }

  @Override
  public Optional<byte[]> note() {
    return Optional.ofNullable(call.note);
  }

  @Override
  public void pauseThrottleKey(Duration pause) {
    pauseMillis.accumulateAndGet(
        Math.min(MILLISECONDS.convert(pause), Long.MAX_VALUE / 2), Math::max);
  }

  @Override
  public void releaseThrottleKey() {
    if (holdsThrottleKey.getAndSet(false)) {
      setup.lanes().release(requireNonNull(lane));
    }
  }

  private CompletableFuture<Repeat<V, R>> start() {
    try {
      return setup.pipe().call().call(setup.format().read(input()), this).toCompletableFuture();
    } catch (Throwable failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  private void stop(@Nullable Throwable failure) {
    finish(null, failure);
    Future<?> running = future;
    if (running != null) {
      running.cancel(true);
    }
  }

  private void finish(@Nullable Repeat<V, R> outcome, @Nullable Throwable failure) {
    if (finished.getAndSet(true)) {
      return;
    }
    if (failure instanceof RetryAfterException later) {
      pauseThrottleKey(later.delay().plusMillis(1));
    }
    long now = setup.callee().workers.now();
    // The pause begins before the lane is released, so that no other call can slip in.
    long pausedUntil =
        pauseMillis.get() > 0 ? setup.lanes().pause(throttleKey(), now + pauseMillis.get()) : 0;
    releaseThrottleKey();
    end =
        new End<>(
            now, outcome, failure instanceof RetryAfterException ? null : failure, pausedUntil);
    setup.ended().add(this);
  }
}
