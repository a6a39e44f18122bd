package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Step;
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
      step.enter(namedPipe);
      if (records != null) {
        records.increment();
      }
      pipe.accept(value, envelope, step);
    }
  }

  private final List<Link> links;

  Outputs(List<Link> links) {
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

  /** Passes on all the values that one record has become, each with its own envelope. */
  public void emitAll(List<?> values, IntFunction<Envelope> envelopes, Envelope cause, Step step)
      throws Exception {
    if (values.isEmpty()) {
      report(cause.filtered(), step);
    }
    RecordLineage share =
        values.isEmpty() ? cause.lineage() : cause.lineage().dividedBy(values.size());
    int index = 0;
    for (Object value : values) {
      emit(value, envelopes.apply(index++).with(share), step);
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
