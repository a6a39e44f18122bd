package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Step;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The pipes after one pipe. When a record becomes several, this divides its share among them, so
 * that a merge still counts each part exactly once. {@link RecordLineage} explains shares.
 */
public final class Outputs {
  /**
   * One pipe that follows.
   *
   * @param namedPipe the pipe that is blamed if this one fails, which is the nearest one that the
   *     user named
   * @param sharers how many of the followers lead to the same merge as this one
   * @param reported whether reports are passed to this pipe
   */
  public record Link(
      Pipe pipe, PipeNode namedPipe, @Nullable LongAdder records, int sharers, boolean reported) {

    public void accept(Object value, Envelope envelope, Step step) throws Exception {
      enter(step);
      pipe.accept(value, envelope, step);
    }

    private void enter(Step step) {
      step.enter(namedPipe);
      if (records != null) {
        records.increment();
      }
    }
  }

  /** Stands for a tombstone among the values of {@link #emitAll}. */
  static final Object TOMBSTONE = new Object();

  private final List<Link> links;

  public Outputs(List<Link> links) {
    this.links = links;
  }

  public List<Link> links() {
    return links;
  }

  public void emit(@Nullable Object value, Envelope envelope, Step step) throws Exception {
    if (value == null) {
      throw new IllegalArgumentException("A pipe gave null: drop values with filter or flatMap");
    }
    for (Link link : links) {
      link.accept(value, envelope.with(envelope.lineage().dividedBy(link.sharers())), step);
    }
  }

  public void tombstone(Envelope envelope, Step step) throws Exception {
    for (Link link : links) {
      link.enter(step);
      link.pipe().tombstone(envelope.with(RecordLineage.NONE), step);
    }
  }

  /** Passes on all the values that one record has become, each with its own envelope. */
  public void emitAll(List<?> values, IntFunction<Envelope> envelopes, Envelope cause, Step step)
      throws Exception {
    int count = values.size() - Collections.frequency(values, TOMBSTONE);
    if (count == 0) {
      report(cause.filtered(), step);
    }
    RecordLineage share = count == 0 ? cause.lineage() : cause.lineage().dividedBy(count);
    int index = 0;
    for (Object value : values) {
      Envelope envelope = envelopes.apply(index++);
      if (TOMBSTONE.equals(value)) {
        tombstone(envelope, step);
      } else {
        emit(value, envelope.with(share), step);
      }
    }
  }

  public void report(Envelope envelope, Step step) {
    if (envelope.lineage().counted()) {
      for (Link link : links) {
        if (link.reported()) {
          link.pipe().report(envelope, step);
        }
      }
    }
  }
}
