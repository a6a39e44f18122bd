package dev.penstock.pipe.internal.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.Throttle;
import dev.penstock.pipe.internal.calls.Attempt;
import dev.penstock.pipe.internal.calls.CallQueue;
import dev.penstock.pipe.internal.calls.Callee;
import dev.penstock.pipe.internal.calls.EndedAttempts;
import dev.penstock.pipe.internal.calls.Outcome;
import dev.penstock.pipe.internal.calls.QueuedCall;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.FinalFailure;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.TopicLimits;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.PendingCall;
import dev.penstock.schemas.pipe.StepOrigin;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.utils.Bytes;

/**
 * An {@code io} or {@code compute} pipe. It stores each input and hands it to a worker; the step
 * that passes the result on also removes the input, so both are in one transaction.
 */
public final class CallPipe<V, R> implements Pipe, ScheduledWork, Resumable {
  /** Inputs that came just now are kept on the heap, up to this much, to save reading them back. */
  private static final int FRESH_BYTES = 1 << 20;

  private static final int OUTCOMES_AT_ONCE = 64;

  private final PipeContext context;
  private final CallDefinition<V, R> pipe;
  private final CallRules<V> rules;
  private final Callee callee;
  private final Attempt.Setup<V, R> setup;
  private final PrefixedStore pending;
  private final PrefixedStore throttles;
  private final CallQueue queue;
  private final PipeMeters meters;
  private final Set<Attempt<?, ?>> inFlight = new HashSet<>();
  private final Map<Long, Fresh> fresh = new HashMap<>();
  private long freshBytes;
  private long nextSequence;
  private boolean full;

  private record Fresh(HeldRecord input, int bytes) {}

  public CallPipe(PipeContext context, CallDefinition<V, R> pipe) {

    this.context = context;
    this.pipe = pipe;
    this.rules = pipe.rules();
    this.callee = requireNonNull(context.set().callees().get(context.node().name()));
    this.setup =
        new Attempt.Setup<>(
            pipe,
            pipe.originFormat(context.node(), context.namespace()),
            callee,
            new EndedAttempts());
    this.pending = context.store(StoreKind.PENDING);
    this.throttles = context.store(StoreKind.THROTTLES);
    this.meters = context.meters();
    this.queue =
        new CallQueue(
            rules, callee, context.set().host().router().partitions(context.node().set()));
  }

  @Override
  public void load() {
    context
        .state()
        .forEach(
            pending,
            (key, stored) -> {
              PendingCall call = Codec.CALL.read(stored);
              long sequence = pending.sequenceOf(key);
              enqueue(sequence, stored.length, call, restoredLimits(call.getThrottleKey()));
              nextSequence = sequence + 1;
            });
    queue.assumeStartedAt(context.set().now());
    context
        .state()
        .forEach(
            throttles,
            (key, until) ->
                queue.pause(new String(throttles.keyOf(key), UTF_8), Codec.LONG.read(until)));
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object value, Envelope envelope, Step step) {
    store((V) value, setup.format().hold(step.newId(), (V) value, envelope), step);
  }

  @Override
  public void resume(StepOrigin origin, Step step) {
    store(setup.format().read(origin.getHeld()), origin.getHeld(), step);
  }

  @Override
  public void report(Envelope envelope, Step step) {
    context.next().report(envelope, step);
  }

  @Override
  public long wakeAt(Times times) {
    if (setup.endedAttempts().peek() != null || queue.hasEndedPauses()) {
      return 0;
    }
    return mayDispatch() ? queue.wakeAt() : Long.MAX_VALUE;
  }

  @Override
  public void work(Times times) {
    for (int i = 0; i < OUTCOMES_AT_ONCE; i++) {
      Attempt<?, ?> attempt = setup.endedAttempts().peek();
      if (attempt == null) {
        break;
      }
      if (!settle(attempt)) {
        return;
      }
      setup.endedAttempts().removeFirst();
      inFlight.remove(attempt);
    }
    dispatch(times.now());
    if (queue.hasEndedPauses()) {
      List<String> ended = queue.takeEndedPauses();
      context
          .steps()
          .maintain(
              step -> ended.forEach(key -> step.writes().remove(throttles, throttles.at(key))));
    }
  }

  @Override
  public boolean full() {
    int divisor = full ? 2 : 1;
    full =
        queue.size() > (rules.maxRecords - 1) / divisor
            || queue.bytes() > (rules.maxBytes - 1) / divisor;
    return full;
  }

  @Override
  public boolean expecting() {
    return !inFlight.isEmpty();
  }

  @Override
  public void close() {
    inFlight.forEach(Attempt::cancel);
    meters.held.add(-queue.size());
  }

  private void store(V value, HeldRecord input, Step step) {
    CallRules.Throttling<V> throttling = rules.throttling;
    String throttleKey = throttling == null ? "" : throttling.key().apply(value);
    TopicLimits.checkSize("a throttle key", throttleKey.length(), TopicLimits.MAX_BYTES / 10);
    Throttle limits = limits(throttleKey);
    PendingCall call = new PendingCall(input, throttleKey, 0, 0L);
    byte[] stored = Codec.CALL.write(call);
    long sequence = nextSequence++;
    step.writes().put(pending, pending.at(sequence), stored);
    step.writes()
        .then(
            () -> {
              enqueue(sequence, stored.length, call, limits);
              if (freshBytes + stored.length <= FRESH_BYTES) {
                freshBytes += stored.length;
                fresh.put(sequence, new Fresh(input, stored.length));
              }
            });
  }

  private void enqueue(long sequence, int bytes, PendingCall call, Throttle limits) {
    ByteBuffer key = call.getInput().getKey();
    boolean ordered = key != null && rules.orderedByKey;
    queue.add(sequence, bytes, ordered ? Bytes.wrap(Codec.bytes(key)) : null, call, limits);
    meters.held.increment();
  }

  private Throttle limits(String throttleKey) {
    CallRules.Throttling<V> throttling = rules.throttling;
    return throttling == null
        ? CallQueue.UNLIMITED
        : requireNonNull(throttling.limits().apply(throttleKey), "A throttle key has no limits");
  }

  /** The record was accepted under an earlier version of the function, and must not be lost. */
  private Throttle restoredLimits(String throttleKey) {
    try {
      return limits(throttleKey);
    } catch (RuntimeException e) {
      return new Throttle(1, Duration.ZERO);
    }
  }

  /** Where start times matter, calls do not queue for a slot ahead of their time. */
  private boolean mayDispatch() {
    boolean paced = rules.throttling != null || rules.rate > 0;
    return setup.endedAttempts().waitingForSlot() < (paced ? 1 : callee.limiter.lookahead())
        && !context.downstreamFull();
  }

  private void dispatch(long now) {
    while (mayDispatch()) {
      QueuedCall queued = queue.next(now);
      if (queued == null) {
        return;
      }
      Attempt<V, R> attempt = new Attempt<>(setup, queued, inputOf(queued));
      inFlight.add(attempt);
      callee.limiter.submit(attempt);
    }
  }

  private HeldRecord inputOf(QueuedCall queued) {
    Fresh kept = fresh.remove(queued.sequence());
    if (kept != null) {
      freshBytes -= kept.bytes();
      return kept.input();
    }
    return Codec.CALL
        .read(requireNonNull(context.state().get(pending.at(queued.sequence()))))
        .getInput();
  }

  /** Returns false if the outcome must wait. */
  private boolean settle(Attempt<?, ?> attempt) {
    Outcome outcome = attempt.outcome();
    boolean again = outcome instanceof Outcome.Again;
    if (outcome instanceof Outcome.Failure failure && failure.retriable()) {
      if (callee.outages.failed(attempt, failure.cause(), context.set().now())) {
        context.steps().maintain(step -> holdForOutage(attempt, step));
        return true;
      }
      again = attempt.attempt() < rules.attempts;
    } else if (!again) {
      callee.outages.answered(attempt.queued().throttleKey());
    }
    if (!again) {
      return context.steps().run(new Ending(attempt));
    }
    context.steps().maintain(step -> retry(attempt, step));
    return true;
  }

  private void holdForOutage(Attempt<?, ?> attempt, Step step) {
    pause(attempt, step);
    meters.retries.increment();
    step.writes().then(() -> queue.holdForOutage(attempt.queued(), step.now()));
  }

  private void retry(Attempt<?, ?> attempt, Step step) {
    QueuedCall queued = attempt.queued();
    pause(attempt, step);
    boolean failed = attempt.outcome() instanceof Outcome.Failure;
    if (failed || attempt.pauseMillis() > 0) {
      meters.retries.increment();
    }
    if (!failed) {
      step.writes().then(() -> queue.retry(queued, attempt.attempt() - 1, 0));
      return;
    }
    long due =
        step.now()
            + rules.backoffMillis(attempt.attempt(), context.set().host().jitter().getAsDouble());
    PendingCall call =
        new PendingCall(attempt.input(), queued.throttleKey(), attempt.attempt(), due);
    step.writes().put(pending, pending.at(queued.sequence()), Codec.CALL.write(call));
    step.writes().then(() -> queue.retry(queued, attempt.attempt(), due));
  }

  private void pause(Attempt<?, ?> attempt, Step step) {
    if (attempt.pauseMillis() > 0) {
      QueuedCall queued = attempt.queued();
      long until = Math.max(queue.pausedUntil(queued), step.now() + attempt.pauseMillis());
      step.writes().put(throttles, throttles.at(queued.throttleKey()), Codec.LONG.write(until));
      step.writes()
          .then(
              () -> {
                queue.pause(queued.throttleKey(), until);
                queue.pauseHandled(queued);
              });
    }
  }

  /** The step that a call's last attempt begins. */
  private final class Ending implements Trigger {
    private final Attempt<?, ?> attempt;

    Ending(Attempt<?, ?> attempt) {
      this.attempt = attempt;
    }

    @Override
    public String id() {
      return attempt.idempotencyKey();
    }

    @Override
    public void consume(Step step) {
      pause(attempt, step);
      step.writes().remove(pending, pending.at(attempt.queued().sequence()));
      step.writes()
          .then(
              () -> {
                queue.finish(attempt.queued());
                meters.held.decrement();
              });
    }

    @Override
    public void run(Step step) throws Exception {
      step.enter(context.node());
      if (attempt.outcome() instanceof Outcome.Result result) {
        context.next().emit(result.value(), attempt.envelope(), step);
        return;
      }
      Throwable cause = ((Outcome.Failure) attempt.outcome()).cause();
      R recovered =
          pipe.recover()
              .apply(setup.format().read(attempt.input()), cause)
              .orElseThrow(() -> new FinalFailure(cause));
      context.next().emit(recovered, attempt.envelope(), step);
    }

    @Override
    public StepOrigin origin() {
      return context.origin(OriginKind.CALL, attempt.input());
    }

    @Override
    public int attempts() {
      return attempt.attempt();
    }
  }
}
