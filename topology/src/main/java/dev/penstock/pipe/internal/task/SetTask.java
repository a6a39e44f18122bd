package dev.penstock.pipe.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.penstock.pipe.internal.pipes.ScheduledWork;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.pipes.TaskPipes;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.ControlRecords;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.FinalFailure;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.StepRunner;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.LetterOrder;
import dev.penstock.schemas.pipe.StepOrigin;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.api.Record;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the steps of one partition of a set, for as long as this instance owns it. Stream thread
 * only.
 */
public final class SetTask implements StepRunner {
  private static final Logger LOG = LoggerFactory.getLogger(SetTask.class);

  /** Scheduled work stops after this long, so that the thread can read input and commit. */
  private static final long WORK_NANOS = Duration.ofMillis(20).toNanos();

  private static final int TIMED_ONE_IN = 16;
  private static final long TABLE_RECHECK_MILLIS = 10;

  private final SetContext context;
  private final TaskState state;
  private final Consumer<OutgoingRecord> out;
  private final String controlTopic;
  private final TaskPipes pipes;
  private final DeadLetterStore deadLetters;
  private final DeferredSteps deferred;

  /** Completes once the set's tables hold all that was written to them before this task began. */
  private final CompletableFuture<?> tablesCaughtUp;

  private long caughtUp;
  private int untimed;

  @SuppressWarnings("this-escape") // The pipes run no step until they are loaded.
  public SetTask(SetContext context, int partition, TaskState state, Consumer<OutgoingRecord> out) {
    this.context = context;
    this.state = state;
    this.out = out;
    this.controlTopic = context.set().controlTopic(context.namespace());
    this.tablesCaughtUp = context.host().tables().catchUp(context.set());
    this.deferred = new DeferredSteps(context.set(), state);
    this.pipes = new TaskPipes(context, partition, state, this);
    this.deadLetters = new DeadLetterStore(context, state, pipes);
    pipes.scheduledWork().forEach(ScheduledWork::load);
  }

  /** Returns when the task next has work to do, even if no input arrives. */
  public long wakeAt(long now) {
    if (!tablesCaughtUp.isDone()) {
      return now + TABLE_RECHECK_MILLIS;
    }
    if (now < deferred.retryAt() || !deferred.isEmpty()) {
      return deferred.retryAt();
    }
    ScheduledWork.Times times = new ScheduledWork.Times(now, caughtUp);
    long wake = mayReplay() ? 0 : deadLetters.expiresAt();
    for (ScheduledWork work : pipes.scheduledWork()) {
      wake = Math.min(wake, work.wakeAt(times));
    }
    return wake;
  }

  /** Returns whether a call may end at any moment. */
  public boolean expecting() {
    return pipes.scheduledWork().stream().anyMatch(ScheduledWork::expecting);
  }

  /** Returns whether the input should be paused. */
  public boolean full() {
    return !tablesCaughtUp.isDone()
        || !deferred.isEmpty()
        || pipes.scheduledWork().stream().anyMatch(ScheduledWork::full);
  }

  /** Notes that all the input that there was at this time has been processed. */
  public void caughtUpTo(long time) {
    caughtUp = Math.max(caughtUp, time);
  }

  @Override
  public boolean run(Trigger trigger) {
    boolean timed = untimed++ % TIMED_ONE_IN == 0;
    long started = timed ? System.nanoTime() : 0;
    Step step = new Step(trigger::id, context.now(), state);
    try {
      trigger.consume(step);
      trigger.run(step);
    } catch (StreamsException storeIsBroken) {
      throw storeIsBroken;
    } catch (FinalFailure e) {
      return fail(trigger, pipeOf(step), requireNonNull(e.getCause()));
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      return Failures.isOutage(e) ? waitForSerde(step, e) : fail(trigger, pipeOf(step), e);
    }
    apply(step);
    if (timed) {
      context.meters().steps.record(System.nanoTime() - started, NANOSECONDS);
    }
    return true;
  }

  @Override
  public void maintain(Consumer<Step> change) {
    Step step = new Step(() -> UUID.randomUUID().toString(), context.now(), state);
    change.accept(step);
    apply(step);
  }

  boolean hasOwnWork() {
    return !pipes.scheduledWork().isEmpty()
        || !deferred.isEmpty()
        || deadLetters.hasReplays()
        || deadLetters.expiresAt() != Long.MAX_VALUE;
  }

  /** Processes a record of the set's input topic or control topic. */
  public void process(String topic, long offset, Record<byte[], byte[]> record) {
    String subject = controlTopic.equals(topic) ? ControlRecords.subject(record.headers()) : null;
    if (subject == null) {
      Trigger trigger = pipes.source().trigger(record, topic, offset);
      if (trigger != null) {
        runOrDefer(trigger);
      }
    } else if (subject.equals(ControlRecords.JOB)) {
      String job = new String(record.key(), UTF_8);
      JobEntry notice = Codec.JOB.read(record.value());
      pipes
          .source()
          .jobStore()
          .ifPresent(jobs -> maintain(step -> jobs.onNotice(job, notice, step)));
    } else if (subject.equals(ControlRecords.LETTERS)) {
      LetterOrder order = Codec.ORDER.read(record.value());
      order.getIds().forEach(id -> maintain(step -> deadLetters.applyOrder(order, id, step)));
    } else if (subject.equals(ControlRecords.NEW_LETTER)) {
      maintain(step -> deadLetters.add(Codec.LETTER.read(record.value()), step));
    }
  }

  /** Does what is due, for a bounded time. */
  public void work() {
    long until = System.nanoTime() + WORK_NANOS;
    boolean worked;
    do {
      worked = tablesCaughtUp.isDone() && workOnce();
    } while (worked && System.nanoTime() < until);
  }

  public void close() {
    pipes.scheduledWork().forEach(ScheduledWork::close);
  }

  private boolean workOnce() {
    ScheduledWork.Times times = new ScheduledWork.Times(context.now(), caughtUp);
    if (times.now() >= deferred.retryAt() && !deferred.isEmpty()) {
      return run(new StoredTrigger(deferred.peek(), deferred::removeFirst));
    }
    boolean worked = false;
    for (ScheduledWork work : pipes.scheduledWork()) {
      if (times.now() >= deferred.retryAt() && work.wakeAt(times) <= times.now()) {
        work.work(times);
        worked = true;
      }
    }
    if (times.now() >= deferred.retryAt() && mayReplay()) {
      maintain(deadLetters::replayNext);
      return true;
    }
    if (deadLetters.expiresAt() <= times.now()) {
      maintain(deadLetters::expireOldest);
      return true;
    }
    return worked;
  }

  private boolean mayReplay() {
    return deadLetters.hasReplays() && !full();
  }

  private String pipeOf(Step step) {
    return requireNonNullElse(step.pipe(), context.set().source()).name();
  }

  private void runOrDefer(Trigger trigger) {
    if (deferred.isEmpty() && run(trigger)) {
      return;
    }
    byte[] origin = Codec.ORIGIN.write(trigger.origin());
    if (origin.length > DeadLetterStore.LARGEST_ORIGIN) {
      fail(
          trigger, context.set().name(), new IllegalStateException("It cannot wait for its serde"));
    } else {
      maintain(step -> deferred.add(origin, step));
    }
  }

  private void apply(Step step) {
    for (StepOrigin followUp : step.apply(out)) {
      runOrDefer(new StoredTrigger(followUp, unused -> {}));
    }
  }

  private boolean waitForSerde(Step step, Throwable cause) {
    if (deferred.retryLater(step.now())) {
      LOG.warn(
          "{}.{} is waiting: {}", context.set().pipeline(), pipeOf(step), Failures.oneLine(cause));
    }
    return false;
  }

  private boolean fail(Trigger trigger, String pipe, Throwable failure) {
    StepOrigin origin = trigger.origin();
    maintain(
        step -> {
          trigger.consume(step);
          deadLetters.write(trigger, origin, pipe, failure, step);
        });
    Step report = new Step(trigger::id, context.now(), state);
    try {
      pipes.reportFailure(origin, pipe + ": " + Failures.oneLine(failure), report);
    } catch (IllegalArgumentException tooLarge) {
      LOG.warn("A failure in {} cannot be reported onwards: {}", pipe, tooLarge.getMessage());
      return true;
    }
    apply(report);
    return true;
  }

  /** Begins a step from its origin. That is how deferred steps, replays and merge results run. */
  private final class StoredTrigger implements Trigger {
    private final StepOrigin origin;
    private final Consumer<Step> consume;

    StoredTrigger(StepOrigin origin, Consumer<Step> consume) {
      this.origin = origin;
      this.consume = consume;
    }

    @Override
    public String id() {
      return origin.getHeld().getId();
    }

    @Override
    public void consume(Step step) {
      consume.accept(step);
    }

    @Override
    public void run(Step step) throws Exception {
      pipes.resume(origin, step);
    }

    @Override
    public StepOrigin origin() {
      return origin;
    }
  }
}
