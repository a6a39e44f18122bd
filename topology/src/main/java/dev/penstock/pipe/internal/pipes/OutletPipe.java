package dev.penstock.pipe.internal.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.ControlRecords;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.TopicLimits;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.JobState;
import dev.penstock.schemas.pipe.PartStatus;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.header.Header;

/**
 * Ends jobs. It writes each result to the outlet topic, and sends a notice to the inlet's {@link
 * JobStore}.
 */
public final class OutletPipe<V> implements Pipe {
  private static final String STATUS = "penstock.status";

  private final ValueFormat<V> format;
  private final String controlTopic;

  public OutletPipe(PipeContext context, ValueFormat<V> format) {
    this.format = format;
    this.controlTopic =
        context.node().set().graph().inlet().orElseThrow().controlTopic(context.namespace());
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object value, Envelope envelope, Step step) {
    RecordLineage lineage = envelope.lineage();
    if (lineage.job() == null) {
      throw new IllegalArgumentException("A record that belongs to no job reached the outlet");
    }
    byte[] result =
        format.write((V) value, TopicLimits.sizeOf(null, null, envelope.kafkaHeaders()));
    long missing = lineage.merge() == null ? 0 : lineage.merge().missing();
    JobState state = lineage.partial() ? JobState.PARTIAL : JobState.DONE;
    end(
        lineage.job(),
        new JobEntry(state, ByteBuffer.wrap(result), null, missing, 0.0, 0L),
        envelope,
        step);
  }

  @Override
  public void report(Envelope envelope, Step step) {
    RecordLineage lineage = envelope.lineage();
    if (lineage.job() == null) {
      return;
    }
    if (lineage.status() == PartStatus.FAILED) {
      end(
          lineage.job(),
          new JobEntry(JobState.FAILED, null, lineage.cause(), 0L, 0.0, 0L),
          envelope,
          step);
    } else if (lineage.share() == 1) {
      end(lineage.job(), JobStore.entry(JobState.DONE), envelope, step);
    } else {
      JobEntry some = new JobEntry(JobState.RUNNING, null, null, 0L, 1.0 / lineage.share(), 0L);
      step.send(ControlRecords.jobNotice(controlTopic, lineage.job(), some, step.now()));
    }
  }

  private void end(String job, JobEntry entry, Envelope envelope, Step step) {
    List<Header> headers = new ArrayList<>(SendPipe.withMergeHeaders(envelope).kafkaHeaders());
    headers.add(Envelope.Field.text(STATUS, entry.getState().name().toLowerCase(Locale.ROOT)));
    byte[] result = Codec.bytesOrNull(entry.getResult());
    step.send(
        new OutgoingRecord(
            format.topic(),
            OutgoingRecord.BY_KEY,
            job.getBytes(UTF_8),
            result,
            step.now(),
            headers));
    step.send(ControlRecords.jobNotice(controlTopic, job, entry, step.now()));
  }
}
