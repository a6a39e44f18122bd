package dev.penstock.pipe.internal.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.Repeat;
import dev.penstock.pipe.RepeatingCall;
import dev.penstock.pipe.RetryLaterException;
import dev.penstock.pipe.internal.calls.Callee;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.pipe.internal.kinds.RepeatDefinition;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.repeat.PartitionSchedule;
import dev.penstock.pipe.internal.repeat.RepeatedRun;
import dev.penstock.pipe.internal.repeat.SavedCallTimes;
import dev.penstock.pipe.internal.repeat.ScheduledCall;
import dev.penstock.pipe.internal.repeat.ThrottleLanes;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.state.StoredWait;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.PendingCall;
import dev.penstock.schemas.pipe.StepOrigin;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a {@link RepeatingCall} for each stored value. The values are in the store, and their due
 * times are in memory.
 *
 * <p>It keeps its values in the same stores as a {@link CallPipe}. So if a call pipe is changed to
 * a repeating one of the same name, the records that waited there are called too.
 */
public final class RepeatPipe<V, R> implements Pipe, ScheduledWork, Resumable {
  private static final Logger LOG = LoggerFactory.getLogger(RepeatPipe.class);
  private static final int CALLS_AT_ONCE = 64;
  private static final long WARN_EVERY_MILLIS = 60_000;

  /**
   * While the process is short of CPU time, ended calls are handled only this often. Their results
   * then share a write to Kafka.
   */
  private static final long ROUND_MILLIS = 50;

  private final PipeContext context;
  private final CallRules<V> rules;
  private final Callee callee;
  private final PipeMeters meters;
  private final PrefixedStore values;
  private final PrefixedStore throttles;
  private final PartitionSchedule schedule;
  private final SavedCallTimes savedTimes;
  private final ThrottleLanes lanes;
  private final RepeatedRun.Setup<V, R> setup;

  /** The runs that the lanes have taken, and whose ends have not been handled. */
  private final Set<RepeatedRun<V, R>> runs = new HashSet<>();

  /** How many calls are due and have left the schedule's queue. */
  private int held;

  /** The place of the next call under the pipe's rate limit, once one has been reserved. */
  private double permit = Double.NaN;

  /** The calls that end before this time wait for it. */
  private long nextRound;

  private long nextWarning;

  public RepeatPipe(PipeContext context, RepeatDefinition<V, R> pipe, ValueFormat<V> format) {
    this.context = context;
    this.rules = pipe.rules();
    this.callee = requireNonNull(context.set().callees().get(context.node().name()));
    this.meters = context.meters();
    this.values = context.store(StoreKind.PENDING);
    this.throttles = context.store(StoreKind.THROTTLES);
    this.schedule = context.set().schedules().create(context.node(), pipe.call()::isBackground);
    this.savedTimes = new SavedCallTimes(context.store(StoreKind.CALL_TIMES), schedule);
    this.lanes = new ThrottleLanes(callee, rules::limitsOrStrictest);
    this.setup =
        new RepeatedRun.Setup<>(
            pipe, format, callee, lanes, new AtomicInteger(), new ConcurrentLinkedQueue<>());
  }

  @Override
  public void load() {
    long now = context.set().now();
    SavedCallTimes.Loaded saved = savedTimes.load(context.state());
    context
        .state()
        .forEach(
            values,
            (key, stored) ->
                schedule.put(saved.restore(values.keyOf(key), Codec.CALL.read(stored), now)));
    context
        .state()
        .forEach(
            throttles,
            (key, pause) ->
                lanes.pause(
                    new String(throttles.keyOf(key), UTF_8),
                    StoredWait.read(pause).endSeenAt(now)));
    context.set().schedules().publish(context.node(), context.partition(), schedule);
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object given, Envelope envelope, Step step) {
    V value = (V) given;
    byte[] key = keyOf(envelope);
    ScheduledCall replaced = schedule.find(key);
    Optional<Instant> lastCall = Optional.ofNullable(replaced).flatMap(ScheduledCall::lastCallEnd);
    long due =
        setup
            .pipe()
            .call()
            .firstDue(value, Instant.ofEpochMilli(step.now()), lastCall)
            .toEpochMilli();
    long interval = Math.max(0, due - step.now());
    ScheduledCall call =
        new ScheduledCall(key, due, replaced == null ? 0 : replaced.lastCall, interval == 0);
    HeldRecord input = setup.format().hold(step.newId(), value, envelope.with(RecordLineage.NONE));
    write(key, new PendingCall(input, throttleKeyOf(value), 0, due, interval, call.lastCall), step);
    step.writes().then(() -> schedule.put(call));
  }

  @Override
  public void tombstone(Envelope envelope, Step step) {
    remove(keyOf(envelope), step);
  }

  @Override
  public void report(Envelope envelope, Step step) {
    context.next().report(envelope, step);
  }

  /** Makes the call of a dead letter's key at once. Its value was never replaced by that step. */
  @Override
  public void resume(StepOrigin origin, Step step) {
    ScheduledCall call = schedule.find(keyOf(Envelope.of(origin.getHeld())));
    if (call != null) {
      step.writes()
          .then(
              () ->
                  schedule.put(
                      new ScheduledCall(call.key.get(), step.now(), call.lastCall, call.owed)));
    }
  }

  @Override
  public long wakeAt(Times times) {
    if (lanes.hasEndedPauses()) {
      return 0;
    }
    return Math.min(setup.ended().isEmpty() ? Long.MAX_VALUE : nextRound, dispatchAt());
  }

  @Override
  public void work(Times times) {
    if (!setup.ended().isEmpty() && times.now() >= nextRound) {
      handleEnds(times.now());
    }
    // Due calls and the lanes' backlogs take turns, so that neither can keep the other waiting.
    for (int i = 0; i < CALLS_AT_ONCE && mayDispatch() && hasPermit(times.now()); i++) {
      boolean due = schedule.firstDue() <= times.now();
      ScheduledCall waiting = due && i % 2 == 0 ? null : lanes.takeFromBacklog();
      if (waiting != null) {
        dispatch(waiting, /* fromBacklog= */ true);
      } else if (due) {
        count(1);
        dispatch(schedule.takeFirst(), /* fromBacklog= */ false);
      } else {
        break;
      }
    }
    if (lanes.hasEndedPauses()) {
      List<String> ended = lanes.takeEndedPauses();
      context
          .steps()
          .maintain(
              step -> ended.forEach(key -> step.writes().remove(throttles, throttles.at(key))));
    }
  }

  @Override
  public boolean expecting() {
    return !runs.isEmpty();
  }

  @Override
  public void close() {
    lanes.close();
    runs.forEach(RepeatedRun::cancel);
    count(-held);
    context.set().schedules().close(context.node(), context.partition(), schedule);
  }

  private long dispatchAt() {
    if (!mayDispatch()) {
      return Long.MAX_VALUE;
    }
    long due = lanes.hasBacklogToRead() ? 0 : schedule.firstDue();
    return Double.isNaN(permit) ? due : Math.max(due, callee.rate.dueAt(permit));
  }

  private boolean mayDispatch() {
    return callee.acceptsCalls()
        && setup.waitingForSlot().get() < (callee.rate.limited() ? 1 : callee.limiter.lookahead())
        && !context.downstreamFull();
  }

  /**
   * Returns whether the rate limit lets a call start now. A permit is reserved only for a due call.
   */
  private boolean hasPermit(long now) {
    if (Double.isNaN(permit)
        && callee.rate.limited()
        && (schedule.firstDue() <= now || lanes.hasBacklogToRead())) {
      permit = callee.rate.reserve(now);
    }
    return Double.isNaN(permit) || callee.rate.dueAt(permit) <= now;
  }

  private void dispatch(ScheduledCall call, boolean fromBacklog) {
    if (!call.isCurrent()) {
      count(-1);
      return;
    }
    byte[] entry = requireNonNull(context.state().get(values.at(call.key.get())));
    RepeatedRun<V, R> run = new RepeatedRun<>(setup, call, entry);
    if (lanes.offer(run, fromBacklog)) {
      runs.add(run);
      permit = Double.NaN;
    }
  }

  private void handleEnds(long now) {
    for (int i = 0; i < CALLS_AT_ONCE && !setup.ended().isEmpty(); i++) {
      handleEnd(setup.ended().remove());
    }
    if (setup.ended().isEmpty() && callee.workers.isShortOfCpu()) {
      // The rounds go by the clock, so that all partitions have theirs together.
      nextRound = (now / ROUND_MILLIS + 1) * ROUND_MILLIS;
    }
  }

  private void handleEnd(RepeatedRun<V, R> run) {
    RepeatedRun.End<V, R> end = run.end();
    if (end.pausedUntil() > 0) {
      context
          .steps()
          .maintain(
              step ->
                  step.writes()
                      .put(
                          throttles,
                          throttles.at(run.throttleKey()),
                          new StoredWait(end.time(), end.pausedUntil()).toBytes()));
      // A short pause may have ended already, and its entry must be removed all the same.
      lanes.pause(run.throttleKey(), end.pausedUntil());
    }
    ScheduledCall call = run.call();
    if (call.isCurrent()) {
      if (end.outcome() != null) {
        if (apply(end.outcome(), run)) {
          return;
        }
      } else if (end.failure() != null) {
        backOff(
            run,
            Failures.oneLine(end.failure()),
            end.failure() instanceof RetryLaterException later ? later.delay() : Duration.ZERO);
      } else {
        schedule.putBack(call, call.due);
      }
    }
    if (end.outcome() != null || end.failure() != null) {
      meters.finishedCalls.increment();
    }
    runs.remove(run);
    lanes.forget(run);
    count(-1);
    run.settle();
  }

  /** Applies an outcome, and returns whether the run goes on until its result has been written. */
  private boolean apply(Repeat<V, R> outcome, RepeatedRun<V, R> run) {
    boolean nothingNew =
        outcome.result().isEmpty() && outcome.value().isEmpty() && outcome.interval().isPresent();
    if (nothingNew && (outcome.atLeastOnce() || !run.call().owed)) {
      scheduleNext(outcome, run);
      savedTimes.countCall(context.steps());
      return false;
    }
    OutcomeStep step = new OutcomeStep(outcome, run);
    if (!context.steps().run(step)) {
      schedule.putBack(run.call(), run.call().due);
    } else if (!step.applied) {
      backOff(
          run,
          "Its outcome has become a dead letter",
          outcome.interval().orElse(rules.longestBackoff));
    } else if (outcome.atLeastOnce()) {
      run.endAgainAfter(
          CompletableFuture.allOf(step.writtenAtOnce.toArray(CompletableFuture<?>[]::new)));
      return true;
    }
    return false;
  }

  private void scheduleNext(Repeat<V, R> outcome, RepeatedRun<V, R> run) {
    ScheduledCall call = run.call();
    call.lastCall = run.end().time();
    call.owed &= outcome.atLeastOnce();
    call.failures = 0;
    call.problem = null;
    schedule.setNote(call, outcome.note().orElse(null));
    schedule.putBack(call, call.lastCall + intervalOf(outcome));
  }

  private void backOff(RepeatedRun<V, R> run, String problem, Duration atLeast) {
    ScheduledCall call = run.call();
    long now = run.end().time();
    call.failures++;
    call.problem = problem;
    long backOff = rules.backoffMillis(call.failures, context.set().host().jitter().getAsDouble());
    schedule.putBack(call, now + Math.max(backOff, millisOf(atLeast)));
    meters.retries.increment();
    if (now >= nextWarning) {
      nextWarning = now + WARN_EVERY_MILLIS;
      LOG.warn(
          "{} will call again for '{}', after failure {}: {}",
          context.node().fullName(),
          run.key(),
          call.failures,
          problem);
    }
  }

  private String throttleKeyOf(V value) {
    String key = rules.throttleKeyOf(value);
    // Limits that cannot be had fail this step, rather than slow the calls down later.
    rules.limitsOf(key);
    return key;
  }

  private void write(byte[] key, PendingCall call, Step step) {
    step.writes().put(values, values.at(key), Codec.CALL.write(call));
  }

  private void remove(byte[] key, Step step) {
    step.writes().remove(values, values.at(key));
    step.writes().then(() -> schedule.remove(key));
  }

  private void count(int calls) {
    held += calls;
    meters.held.add(calls);
  }

  private static byte[] keyOf(Envelope envelope) {
    byte[] key = envelope.rawKey();
    if (key == null) {
      throw new IllegalArgumentException(
          "A repeating call needs a key: put groupBy(...) before it");
    }
    return key;
  }

  private static long intervalOf(Repeat<?, ?> outcome) {
    return Math.max(1, millisOf(outcome.interval().orElseThrow()));
  }

  private static long millisOf(Duration wait) {
    return Math.min(MILLISECONDS.convert(wait), Long.MAX_VALUE / 2);
  }

  /** The step that passes a result on, and stores the value with its next due time. */
  private final class OutcomeStep implements Trigger {
    private final Repeat<V, R> outcome;
    private final RepeatedRun<V, R> run;
    private final List<CompletableFuture<Void>> writtenAtOnce = new ArrayList<>(0);
    private boolean applied;

    OutcomeStep(Repeat<V, R> outcome, RepeatedRun<V, R> run) {
      this.outcome = outcome;
      this.run = run;
    }

    @Override
    public String id() {
      return run.idempotencyKey();
    }

    @Override
    public void run(Step step) throws Exception {
      step.enter(context.node());
      long ended = run.end().time();
      Envelope given = run.envelope();
      Envelope envelope =
          new Envelope(given.rawKey(), ended, given.kafkaHeaders(), given.lineage());
      step.writes().then(() -> applied = true);
      if (outcome.atLeastOnce()) {
        step.sendThrough(record -> writtenAtOnce.add(context.set().host().sender().apply(record)));
      } else if (outcome.interval().isEmpty()) {
        remove(run.call().key.get(), step);
      } else {
        Optional<V> value = outcome.value();
        HeldRecord input =
            value.isPresent()
                ? setup.format().hold(step.newId(), value.get(), envelope)
                : envelope.hold(step.newId(), Codec.bytes(run.input().getValue()));
        String throttleKey = value.map(RepeatPipe.this::throttleKeyOf).orElse(run.throttleKey());
        long interval = intervalOf(outcome);
        write(
            run.call().key.get(),
            new PendingCall(input, throttleKey, 0, ended + interval, interval, ended),
            step);
        step.writes().then(() -> scheduleNext(outcome, run));
      }
      if (outcome.result().isPresent()) {
        context.next().emit(outcome.result().get(), envelope, step);
      }
    }

    @Override
    public StepOrigin origin() {
      return context.origin(OriginKind.CALL, run.input());
    }
  }
}
