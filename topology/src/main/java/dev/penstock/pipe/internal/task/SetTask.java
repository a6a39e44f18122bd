package dev.penstock.pipe.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.penstock.pipe.internal.pipes.Holder;
import dev.penstock.pipe.internal.pipes.Pipework;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.Control;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.GaveUp;
import dev.penstock.pipe.internal.step.Outgoing;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.Steps;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.schemas.pipe.FailedStep;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.LetterOrder;
import dev.penstock.schemas.pipe.StepOrigin;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.api.Record;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition of a set while this instance owns it. Stream thread only. */
public final class SetTask implements Steps {
  private static final Logger LOG = LoggerFactory.getLogger(SetTask.class);

  /** Own work pauses this often, so that input is read and transactions end. */
  private static final long WORK_NANOS = Duration.ofMillis(20).toNanos();

  private static final int TIMED_ONE_IN = 16;

  private final SetContext context;
  private final TaskState state;
  private final Consumer<Outgoing> out;
  private final Pipework pipes;
  private final Letters letters;
  private final Stall stall;
  private long caughtUp;
  private int untimed;

  @SuppressWarnings("this-escape") // The pipes run no step until they are loaded.
  SetTask(SetContext context, int partition, TaskState state, Consumer<Outgoing> out) {
    this.context = context;
    this.state = state;
    this.out = out;
    this.letters = new Letters(context);
    this.stall = new Stall(context.set().name(), state);
    this.pipes = new Pipework(context, partition, state, this);
    pipes.holders().forEach(Holder::load);
  }

  /** Returns when there is next something to do with no new input. */
  public long wakeAt(long now) {
    if (now < stall.retryAt() || !stall.isEmpty()) {
      return stall.retryAt();
    }
    Holder.Times times = new Holder.Times(now, caughtUp);
    long wake = Long.MAX_VALUE;
    for (Holder holder : pipes.holders()) {
      wake = Math.min(wake, holder.wakeAt(times));
    }
    return wake;
  }

  /** Returns whether a call may end at any moment. */
  public boolean expecting() {
    return pipes.holders().stream().anyMatch(Holder::expecting);
  }

  /** Returns whether the input should be paused. */
  public boolean full() {
    return !stall.isEmpty() || pipes.holders().stream().anyMatch(Holder::full);
  }

  /** Notes that all the input that there was at this time has been processed. */
  public void caughtUpTo(long time) {
    caughtUp = Math.max(caughtUp, time);
  }

  @Override
  public boolean run(Trigger trigger) {
    boolean timed = untimed++ % TIMED_ONE_IN == 0;
    long started = timed ? System.nanoTime() : 0;
    Step step = new Step(trigger::id, context.workers().now(), state);
    try {
      trigger.consume(step);
      trigger.run(step);
    } catch (StreamsException storeIsBroken) {
      throw storeIsBroken;
    } catch (GaveUp e) {
      return fail(trigger, step.pipe(), requireNonNull(e.getCause()));
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      return Failures.isOutage(e) ? rest(step, e) : fail(trigger, step.pipe(), e);
    }
    apply(step);
    if (timed) {
      context.meters().steps().record(System.nanoTime() - started, NANOSECONDS);
    }
    return true;
  }

  @Override
  public void maintain(Consumer<Step> change) {
    Step step = new Step(() -> UUID.randomUUID().toString(), context.workers().now(), state);
    change.accept(step);
    apply(step);
  }

  boolean hasOwnWork() {
    return !pipes.holders().isEmpty() || !stall.isEmpty();
  }

  void onInput(Record<byte[], byte[]> record, long offset) {
    Trigger trigger = pipes.source().trigger(record, offset);
    if (trigger != null) {
      runOrKeep(trigger);
    }
  }

  void onControl(String subject, Record<byte[], byte[]> record) {
    if (subject.equals(Control.JOB)) {
      String job = new String(record.key(), UTF_8);
      JobEntry notice = Codec.JOB.read(record.value());
      pipes.source().ledger().ifPresent(ledger -> maintain(step -> ledger.note(job, notice, step)));
    } else if (subject.equals(Control.LETTERS)) {
      LetterOrder order = Codec.ORDER.read(record.value());
      order.getIds().forEach(id -> maintain(step -> obey(order, id, step)));
    }
  }

  /** Does what is due, for a bounded time. */
  void work() {
    long until = System.nanoTime() + WORK_NANOS;
    boolean worked;
    do {
      worked = workOnce();
    } while (worked && System.nanoTime() < until);
  }

  void close() {
    pipes.holders().forEach(Holder::close);
  }

  private boolean workOnce() {
    Holder.Times times = new Holder.Times(context.workers().now(), caughtUp);
    if (times.now() >= stall.retryAt() && !stall.isEmpty()) {
      return run(new Kept(stall.peek(), stall::removeFirst));
    }
    boolean worked = false;
    for (Holder holder : pipes.holders()) {
      if (times.now() >= stall.retryAt() && holder.wakeAt(times) <= times.now()) {
        holder.work(times);
        worked = true;
      }
    }
    return worked;
  }

  private void obey(LetterOrder order, String id, Step step) {
    FailedStep letter = letters.find(id, step);
    if (letter == null || (order.getReplay() && !letter.getWhole())) {
      return;
    }
    letters.remove(id, step);
    if (order.getReplay()) {
      step.thenRun(Letters.forReplay(letter));
    } else {
      pipes.discard(letter.getOrigin(), step);
    }
  }

  private void runOrKeep(Trigger trigger) {
    if (stall.isEmpty() && run(trigger)) {
      return;
    }
    byte[] origin = Codec.ORIGIN.write(trigger.origin());
    if (origin.length > Letters.LARGEST_ORIGIN) {
      fail(
          trigger, context.set().name(), new IllegalStateException("It cannot wait for its serde"));
    } else {
      maintain(step -> stall.add(origin, step));
    }
  }

  private void apply(Step step) {
    for (StepOrigin sequel : step.apply(out)) {
      runOrKeep(new Kept(sequel, unused -> {}));
    }
  }

  private boolean rest(Step step, Throwable cause) {
    if (stall.restFrom(step.now())) {
      LOG.warn(
          "{}.{} is waiting: {}", context.set().pipeline(), step.pipe(), Failures.oneLine(cause));
    }
    return false;
  }

  private boolean fail(Trigger trigger, String pipe, Throwable failure) {
    StepOrigin origin = trigger.origin();
    maintain(
        step -> {
          trigger.consume(step);
          letters.write(trigger, origin, pipe, failure, step);
        });
    Step report = new Step(trigger::id, context.workers().now(), state);
    try {
      pipes.reportFailure(origin, pipe + ": " + Failures.oneLine(failure), report);
    } catch (IllegalArgumentException tooLarge) {
      LOG.warn("A failure in {} cannot be reported onwards: {}", pipe, tooLarge.getMessage());
      return true;
    }
    apply(report);
    return true;
  }

  /** A step that is run from its origin alone. */
  private final class Kept implements Trigger {
    private final StepOrigin origin;
    private final Consumer<Step> consume;

    Kept(StepOrigin origin, Consumer<Step> consume) {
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
