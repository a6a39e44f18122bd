package dev.penstock.pipe.internal.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.Shelf;
import dev.penstock.pipe.internal.state.Shelves;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.GaveUp;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.Trail;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.PartStatus;
import dev.penstock.schemas.pipe.StepOrigin;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * Stores each value, then sends its parts a turn at a time. The cursor is written in the same
 * transaction as the parts of its turn.
 */
final class SplitPipe<V> implements Pipe, Holder, Resumable {
  private static final int PARTS_IN_A_TURN = 256;
  private static final int MOST_SPLITS = 1000;

  private final Site site;
  private final Operation.Split<V> split;
  private final ValueFormat<V> format;
  private final Shelf inputs;
  private final Shelf cursors;
  private final List<Holder> downstream;
  private final Deque<Progress> turns = new ArrayDeque<>();
  private long nextSequence;
  private boolean full;

  SplitPipe(Site site, Operation.Split<V> split, List<Holder> downstream) {
    this.site = site;
    this.split = split;
    this.format = site.context().format(split.serde(), site.name());
    this.inputs = site.shelf(Shelves.SPLITS);
    this.cursors = site.shelf(Shelves.CURSORS);
    this.downstream = downstream;
  }

  @Override
  public void load() {
    site.state()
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
    Trail first = envelope.trail().entering(id, envelope.rawKey(), 0, Trail.UNKNOWN);
    store(format.hold(id, (V) value, envelope.with(first)), step);
  }

  @Override
  public void report(Envelope envelope, Step step) {
    site.next().report(envelope.with(envelope.trail().entering("", envelope.rawKey(), 0, 0)), step);
  }

  @Override
  public void resume(StepOrigin origin, Step step) throws Exception {
    HeldRecord held = origin.getHeld();
    Envelope envelope = Envelope.of(held);
    Trail.Part part = requireNonNull(envelope.trail().part());
    if (origin.getKind() == OriginKind.PART) {
      try (Stream<?> parts = split.parts().apply(format.read(held))) {
        Object value = parts.sequential().skip(part.index()).findFirst().orElseThrow();
        site.next().emit(value, envelope, step);
      }
    } else if (part.total() == 0) {
      accept(format.read(held), envelope.with(part.outer().replaying()), step);
    } else {
      store(held, step);
    }
  }

  @Override
  public long wakeAt(Times times) {
    return turns.isEmpty() || downstream.stream().anyMatch(Holder::full) ? Long.MAX_VALUE : 0;
  }

  @Override
  public void work(Times times) {
    Progress progress = turns.removeFirst();
    if (progress.takeTurn()) {
      progress.close();
      site.meters().held.decrement();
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
    site.meters().held.add(-turns.size());
  }

  /** The input's trail is that of the first part to send. */
  private void store(HeldRecord input, Step step) {
    long sequence = nextSequence++;
    step.writes().put(inputs, inputs.at(sequence), Codec.HELD.write(input));
    step.writes().then(() -> enqueue(sequence));
  }

  private void enqueue(long sequence) {
    turns.addLast(new Progress(sequence));
    site.meters().held.increment();
  }

  /** One split on its way. */
  private final class Progress {
    private final long sequence;
    private @Nullable PartReader reader;

    Progress(long sequence) {
      this.sequence = sequence;
    }

    /** Returns whether the split is finished. */
    boolean takeTurn() {
      HeldRecord input = Codec.HELD.read(requireNonNull(site.state().get(inputs.at(sequence))));
      Envelope first = Envelope.of(input);
      byte[] cursor = site.state().get(cursors.at(sequence));
      if (reader == null) {
        long start =
            cursor == null ? requireNonNull(first.trail().part()).index() : Codec.LONG.read(cursor);
        reader = new PartReader(() -> split.parts().apply(format.read(input)), start);
      }
      PartReader parts = reader;
      boolean finished = false;
      for (int i = 0; i < PARTS_IN_A_TURN && !finished; i++) {
        PartReader.Next next = parts.peek();
        if (!site.steps().run(new Sending(input, first, parts.index(), next))) {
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
      site.steps()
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

  /** The step of one part, or of the news that there is none. */
  private final class Sending implements Trigger {
    private final HeldRecord input;
    private final long index;
    private final PartReader.Next next;
    private final Envelope envelope;

    Sending(HeldRecord input, Envelope first, long index, PartReader.Next next) {
      this.input = input;
      this.index = index;
      this.next = next;
      Trail.Part start = requireNonNull(first.trail().part());
      long total = next.last() ? index + 1 : Trail.UNKNOWN;
      boolean none = index == 0 && next.part() == null;
      Trail trail = start.outer().entering(start.split(), start.key(), index, none ? 0 : total);
      boolean again = first.trail().replayed() && index == start.index();
      this.envelope = first.with(again ? trail.replaying() : trail);
    }

    @Override
    public String id() {
      return input.getId() + "/" + index;
    }

    @Override
    public void run(Step step) throws Exception {
      step.enter(site.name());
      if (next.failure() != null) {
        throw Failures.isOutage(next.failure())
            ? new SerializationException(next.failure())
            : new GaveUp(next.failure());
      }
      if (next.part() != null) {
        site.next().emit(next.part(), envelope, step);
      } else {
        PartStatus status = index == 0 ? PartStatus.EMPTY : PartStatus.FILTERED;
        site.next().report(envelope.with(envelope.trail().reporting(status, null)), step);
      }
    }

    @Override
    public StepOrigin origin() {
      OriginKind kind = next.part() == null ? OriginKind.SPLIT : OriginKind.PART;
      return new StepOrigin(kind, site.name(), envelope.hold(id(), Codec.bytes(input.getValue())));
    }
  }
}
