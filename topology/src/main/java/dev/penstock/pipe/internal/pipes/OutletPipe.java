package dev.penstock.pipe.internal.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.Control;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Outgoing;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.TopicFacts;
import dev.penstock.pipe.internal.step.Trail;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.JobState;
import dev.penstock.schemas.pipe.PartStatus;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.header.Header;

/** Ends jobs: on the outlet topic, and with a notice to the inlet's ledger. */
final class OutletPipe<V> implements Pipe {
  private static final String STATUS = "penstock.status";

  private final ValueFormat<V> format;
  private final String ledgerTopic;

  OutletPipe(Site site, Operation.Outlet<V> outlet) {
    String namespace = site.context().namespace();
    PipeSet set = site.stage().set();
    this.format =
        new ValueFormat<>(outlet.serde(), Names.outlet(namespace, set.pipeline(), site.name()));
    this.ledgerTopic = set.graph().inlet().orElseThrow().controlTopic(namespace);
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object value, Envelope envelope, Step step) {
    Trail trail = envelope.trail();
    if (trail.job() == null) {
      throw new IllegalArgumentException("A record that belongs to no job reached the outlet");
    }
    byte[] result = format.write((V) value, TopicFacts.sizeOf(null, null, envelope.headers()));
    long missing = trail.merge() == null ? 0 : trail.merge().missing();
    JobState state = trail.partial() ? JobState.PARTIAL : JobState.DONE;
    end(
        trail.job(),
        new JobEntry(state, ByteBuffer.wrap(result), null, missing, 0.0, 0L),
        envelope,
        step);
  }

  @Override
  public void report(Envelope envelope, Step step) {
    Trail trail = envelope.trail();
    if (trail.job() == null) {
      return;
    }
    if (trail.status() == PartStatus.FAILED) {
      end(
          trail.job(),
          new JobEntry(JobState.FAILED, null, trail.cause(), 0L, 0.0, 0L),
          envelope,
          step);
    } else if (trail.share() == 1) {
      end(trail.job(), JobLedger.entry(JobState.DONE), envelope, step);
    } else {
      JobEntry some = new JobEntry(JobState.RUNNING, null, null, 0L, 1.0 / trail.share(), 0L);
      step.send(Control.jobNotice(ledgerTopic, trail.job(), some, step.now()));
    }
  }

  private void end(String job, JobEntry entry, Envelope envelope, Step step) {
    List<Header> headers = new ArrayList<>(SendPipe.withMergeHeaders(envelope).headers());
    headers.add(Envelope.Field.text(STATUS, entry.getState().name().toLowerCase(Locale.ROOT)));
    byte[] result = Codec.bytesOrNull(entry.getResult());
    step.send(
        new Outgoing(
            format.topic(), Outgoing.BY_KEY, job.getBytes(UTF_8), result, step.now(), headers));
    step.send(Control.jobNotice(ledgerTopic, job, entry, step.now()));
  }
}
