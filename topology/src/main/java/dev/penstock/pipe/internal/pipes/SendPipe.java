package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.MergeOutcome;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.step.ControlRecords;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Writes to an exchange or a topic. */
public final class SendPipe<V> implements Pipe {
  private static final String REASON = "penstock.merge.reason";
  private static final String MISSING = "penstock.merge.missing";
  private static final String PARTIAL = "penstock.partial";

  private final PipeContext context;
  private final Target<V> target;
  private final boolean withinPipeline;

  public SendPipe(PipeContext context, Target<V> target) {
    this.context = context;
    this.target = target;
    this.withinPipeline = context.node().set().graph().readerOf(target).isPresent();
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object value, Envelope envelope, Step step) {
    RecordLineage lineage = envelope.lineage();
    if (withinPipeline) {
      send((V) value, envelope, context.node().awaited() ? lineage : lineage.withoutSplits(), step);
    } else {
      send((V) value, withMergeHeaders(envelope), RecordLineage.NONE, step);
    }
  }

  @Override
  public void tombstone(Envelope envelope, Step step) throws Exception {
    if (!context.node().definition().takesTombstones()) {
      Pipe.super.tombstone(envelope, step);
    }
    Header mark = ControlRecords.TOMBSTONE;
    send(
        null,
        target instanceof Exchange ? envelope.withHeader(mark.key(), mark.value()) : envelope,
        RecordLineage.NONE,
        step);
  }

  @Override
  public void report(Envelope envelope, Step step) {
    Envelope bare = new Envelope(envelope.rawKey(), envelope.time(), List.of(), envelope.lineage());
    send(null, bare, envelope.lineage(), step);
  }

  /** Says, in headers that any consumer can read, how the last merge closed. */
  static Envelope withMergeHeaders(Envelope envelope) {
    MergeOutcome merge = envelope.lineage().merge();
    if (merge == null) {
      return envelope;
    }
    List<Header> headers = new ArrayList<>(envelope.kafkaHeaders());
    headers.removeIf(header -> List.of(REASON, MISSING, PARTIAL).contains(header.key()));
    headers.add(Envelope.Field.text(REASON, merge.reason().name().toLowerCase(Locale.ROOT)));
    headers.add(Envelope.Field.text(MISSING, String.valueOf(merge.missing())));
    headers.add(Envelope.Field.text(PARTIAL, String.valueOf(envelope.lineage().partial())));
    return new Envelope(envelope.rawKey(), envelope.time(), headers, envelope.lineage());
  }

  private void send(@Nullable V value, Envelope envelope, RecordLineage carried, Step step) {
    step.send(
        context
            .set()
            .host()
            .router()
            .address(target, value, envelope, carried, context.partition()));
  }
}
