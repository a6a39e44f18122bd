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
 * An {@code io} or {@code compute} pipe. It stores each input and hands it to a worker thread. When
 * the call ends, one step passes the result on and removes the input. Both are in one transaction,
 * so the result appears exactly once.
 */
public final class CallPipe<V, R> implements Pipe, ScheduledWork, Resumable {
  /**
   * New inputs are also kept in memory, up to this size, to save reading them back from the store.
   */
  private static final int MOST_CACHED_BYTES = 1 << 20;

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
  private final Map<Long, CachedInput> cachedInputs = new HashMap<>();
  private long cachedBytes;
  private long nextSequence;
  private boolean full;

  private record CachedInput(HeldRecord input, int bytes) {}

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
      if (!handleOutcome(attempt)) {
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
              if (cachedBytes + stored.length <= MOST_CACHED_BYTES) {
                cachedBytes += stored.length;
                cachedInputs.put(sequence, new CachedInput(input, stored.length));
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

  /**
   * Returns the limits for a restored call. If the user's function now fails for its key, the call
   * runs alone, because an earlier version accepted the record and it must not be lost.
   */
  private Throttle restoredLimits(String throttleKey) {
    try {
      return limits(throttleKey);
    } catch (RuntimeException e) {
      return new Throttle(1, Duration.ZERO);
    }
  }

  /**
   * Returns whether another call may be handed to the limiter. With a rate or a throttle, only one
   * may wait there for a slot, because queued calls could later start too close together.
   */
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
    CachedInput cached = cachedInputs.remove(queued.sequence());
    if (cached != null) {
      cachedBytes -= cached.bytes();
      return cached.input();
    }
    return Codec.CALL
        .read(requireNonNull(context.state().get(pending.at(queued.sequence()))))
        .getInput();
  }

  /**
   * Retries or finishes the call of an ended attempt. Returns false if that must wait until a
   * serde's service is back.
   */
  private boolean handleOutcome(Attempt<?, ?> attempt) {
    Outcome outcome = attempt.outcome();
    boolean again = outcome instanceof Outcome.Again;
    if (outcome instanceof Outcome.Failure failure && failure.retriable()) {
      if (callee.outages.failed(attempt, failure.cause(), context.set().now())) {
        context.steps().maintain(step -> holdForOutage(attempt, step));
        return true;
      }
      again = attempt.attempt() < rules.attempts;
    } else if (!again) {
      callee.outages.answered(attempt.queued());
    }
    if (!again) {
      return context.steps().run(new FinishedCall(attempt));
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

  /**
   * Begins the step after a call's last attempt, which passes on a result or makes a dead letter.
   */
  private final class FinishedCall implements Trigger {
    private final Attempt<?, ?> attempt;

    FinishedCall(Attempt<?, ?> attempt) {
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
