package dev.penstock.pipe.internal.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.kinds.SplitDefinition;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.FinalFailure;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.PartStatus;
import dev.penstock.schemas.pipe.StepOrigin;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * Stores each value, and then sends its parts. Unfinished splits take turns, a few hundred parts at
 * a time. A cursor says how far a split has come. It is written in the same transaction as those
 * parts, so a crash neither repeats nor skips any.
 */
public final class SplitPipe<V> implements Pipe, ScheduledWork, Resumable {
  private static final int PARTS_IN_A_TURN = 256;
  private static final int MOST_SPLITS = 1000;

  private final PipeContext context;
  private final SplitDefinition<V> split;
  private final ValueFormat<V> format;
  private final PrefixedStore inputs;
  private final PrefixedStore cursors;
  private final FailedSplitInputs failedInputs;
  private final Deque<Progress> turns = new ArrayDeque<>();
  private long nextSequence;
  private boolean full;

  public SplitPipe(PipeContext context, SplitDefinition<V> split) {
    this.context = context;
    this.split = split;
    this.format = split.originFormat(context.node(), context.namespace());
    this.inputs = context.store(StoreKind.SPLITS);
    this.cursors = context.store(StoreKind.CURSORS);
    this.failedInputs = new FailedSplitInputs(context);
  }

  @Override
  public void load() {
    context
        .state()
        .forEach(
            inputs,
            (key, stored) -> {
              long sequence = inputs.sequenceOf(key);
              enqueue(sequence);
              nextSequence = sequence + 1;
            });
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object value, Envelope envelope, Step step) {
    String id = step.newId();
    RecordLineage first =
        envelope.lineage().entering(id, envelope.rawKey(), 0, RecordLineage.UNKNOWN);
    store(format.hold(id, (V) value, envelope.with(first)), step);
  }

  @Override
  public void report(Envelope envelope, Step step) {
    context
        .next()
        .report(envelope.with(envelope.lineage().entering("", envelope.rawKey(), 0, 0)), step);
  }

  @Override
  public void resume(StepOrigin origin, Step step) throws Exception {
    HeldRecord held = origin.getHeld();
    Envelope envelope = Envelope.of(held);
    RecordLineage.Part part = requireNonNull(envelope.lineage().part());
    if (origin.getKind() == OriginKind.PART) {
      try (Stream<?> parts = split.parts().apply(format.read(held))) {
        Object value = parts.sequential().skip(part.index()).findFirst().orElseThrow();
        context.next().emit(value, envelope, step);
      }
    } else if (part.total() == 0) {
      accept(format.read(held), envelope.with(part.outer().replaying()), step);
    } else {
      store(held, step);
    }
  }

  @Override
  public StepOrigin keepForDeadLetter(StepOrigin origin, Step step) {
    return failedInputs.moveOutOf(origin, step);
  }

  @Override
  public StepOrigin takeForReplay(StepOrigin origin, Step step) {
    return failedInputs.moveBackInto(origin, step);
  }

  @Override
  public void discard(StepOrigin origin, Step step) {
    failedInputs.release(origin, step);
  }

  @Override
  public long wakeAt(Times times) {
    return turns.isEmpty() || context.downstreamFull() ? Long.MAX_VALUE : 0;
  }

  @Override
  public void work(Times times) {
    Progress progress = turns.removeFirst();
    if (progress.takeTurn()) {
      progress.close();
      context.meters().held.decrement();
    } else {
      turns.addLast(progress);
    }
  }

  @Override
  public boolean full() {
    full = turns.size() >= (full ? MOST_SPLITS / 2 : MOST_SPLITS);
    return full;
  }

  @Override
  public void close() {
    turns.forEach(Progress::close);
    context.meters().held.add(-turns.size());
  }

  /** Stores a value to split. Its lineage must be that of the first part to send. */
  private void store(HeldRecord input, Step step) {
    long sequence = nextSequence++;
    step.writes().put(inputs, inputs.at(sequence), Codec.HELD.write(input));
    step.writes().then(() -> enqueue(sequence));
  }

  private void enqueue(long sequence) {
    turns.addLast(new Progress(sequence));
    context.meters().held.increment();
  }

  /** One split whose parts have not all been sent. */
  private final class Progress {
    private final long sequence;
    private @Nullable PartReader reader;

    Progress(long sequence) {
      this.sequence = sequence;
    }

    /** Sends the next parts, and returns whether the split is finished. */
    boolean takeTurn() {
      HeldRecord input = Codec.HELD.read(requireNonNull(context.state().get(inputs.at(sequence))));
      Envelope first = Envelope.of(input);
      byte[] cursor = context.state().get(cursors.at(sequence));
      if (reader == null) {
        long start =
            cursor == null
                ? requireNonNull(first.lineage().part()).index()
                : Codec.LONG.read(cursor);
        reader = new PartReader(() -> split.parts().apply(format.read(input)), start);
      }
      PartReader parts = reader;
      boolean finished = false;
      for (int i = 0; i < PARTS_IN_A_TURN && !finished; i++) {
        PartReader.Next next = parts.peek();
        if (!context.steps().run(new PartTrigger(input, first, parts.index(), next))) {
          close();
          break;
        }
        parts.advance();
        finished = next.last();
      }
      save(finished, cursor != null, parts.index());
      return finished;
    }

    private void save(boolean finished, boolean hasCursor, long index) {
      context
          .steps()
          .maintain(
              step -> {
                if (!finished) {
                  step.writes().put(cursors, cursors.at(sequence), Codec.LONG.write(index));
                  return;
                }
                step.writes().remove(inputs, inputs.at(sequence));
                if (hasCursor) {
                  step.writes().remove(cursors, cursors.at(sequence));
                }
              });
    }

    void close() {
      if (reader != null) {
        reader.close();
        reader = null;
      }
    }
  }

  /** Begins the step of one part, or of the report that the split has no part at this index. */
  private final class PartTrigger implements Trigger {
    private final HeldRecord input;
    private final long index;
    private final PartReader.Next next;
    private final Envelope envelope;

    PartTrigger(HeldRecord input, Envelope first, long index, PartReader.Next next) {
      this.input = input;
      this.index = index;
      this.next = next;
      RecordLineage.Part start = requireNonNull(first.lineage().part());
      long total = next.last() ? index + 1 : RecordLineage.UNKNOWN;
      boolean none = index == 0 && next.part() == null;
      RecordLineage lineage =
          start.outer().entering(start.split(), start.key(), index, none ? 0 : total);
      boolean again = first.lineage().replayed() && index == start.index();
      this.envelope = first.with(again ? lineage.replaying() : lineage);
    }

    @Override
    public String id() {
      return input.getId() + "/" + index;
    }

    @Override
    public void run(Step step) throws Exception {
      step.enter(context.node());
      if (next.failure() != null) {
        throw Failures.isOutage(next.failure())
            ? new SerializationException(next.failure())
            : new FinalFailure(next.failure());
      }
      if (next.part() != null) {
        context.next().emit(next.part(), envelope, step);
      } else {
        PartStatus status = index == 0 ? PartStatus.EMPTY : PartStatus.FILTERED;
        context.next().report(envelope.with(envelope.lineage().reporting(status, null)), step);
      }
    }

    @Override
    public StepOrigin origin() {
      OriginKind kind = next.part() == null ? OriginKind.SPLIT : OriginKind.PART;
      HeldRecord held = envelope.hold(id(), null);
      held.setValue(input.getValue());
      return context.origin(kind, held);
    }
  }
}
