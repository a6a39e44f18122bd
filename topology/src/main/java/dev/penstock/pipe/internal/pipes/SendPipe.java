package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.MergeOutcome;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.Trail;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Writes to an exchange or a topic. */
final class SendPipe<V> implements Pipe {
  private static final String REASON = "penstock.merge.reason";
  private static final String MISSING = "penstock.merge.missing";
  private static final String PARTIAL = "penstock.partial";

  private final Site site;
  private final Target<V> target;
  private final boolean withinPipeline;

  SendPipe(Site site, Operation.Send<V> send) {
    this.site = site;
    this.target = send.target();
    this.withinPipeline = site.stage().set().graph().readerOf(target).isPresent();
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object value, Envelope envelope, Step step) {
    Trail trail = envelope.trail();
    if (withinPipeline) {
      send((V) value, envelope, site.stage().awaited() ? trail : trail.withoutSplits(), step);
    } else {
      send((V) value, withMergeHeaders(envelope), Trail.NONE, step);
    }
  }

  @Override
  public void report(Envelope envelope, Step step) {
    Envelope bare = new Envelope(envelope.rawKey(), envelope.time(), List.of(), envelope.trail());
    send(null, bare, envelope.trail(), step);
  }

  /** Says, in headers that any consumer can read, how the last merge closed. */
  static Envelope withMergeHeaders(Envelope envelope) {
    MergeOutcome merge = envelope.trail().merge();
    if (merge == null) {
      return envelope;
    }
    List<Header> headers = new ArrayList<>(envelope.headers());
    headers.removeIf(header -> List.of(REASON, MISSING, PARTIAL).contains(header.key()));
    headers.add(Envelope.Field.text(REASON, merge.reason().name().toLowerCase(Locale.ROOT)));
    headers.add(Envelope.Field.text(MISSING, String.valueOf(merge.missing())));
    headers.add(Envelope.Field.text(PARTIAL, String.valueOf(envelope.trail().partial())));
    return new Envelope(envelope.rawKey(), envelope.time(), headers, envelope.trail());
  }

  private void send(@Nullable V value, Envelope envelope, Trail carried, Step step) {
    step.send(site.context().router().address(target, value, envelope, carried, site.partition()));
  }
}
