package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.RecordInfo;
import dev.penstock.pipe.internal.graph.PipeNode;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import java.util.List;

/**
 * Makes a Micrometer observation of each attempt, which continues the trace in its record's
 * headers. The records of a batch belong to different traces, so their call gets one more of its
 * own.
 */
final class CallTracer {
  /** The observations of one invocation. */
  interface Spans {
    /** Makes the call's observation current on this thread, until the result is closed. */
    AutoCloseable enter();

    void stop();
  }

  private static final Spans NONE =
      new Spans() {
        @Override
        public AutoCloseable enter() {
          return Observation.Scope.NOOP;
        }

        @Override
        public void stop() {}
      };

  private final ObservationRegistry registry;
  private final PipeNode node;
  private final boolean batched;

  CallTracer(ObservationRegistry registry, PipeNode node, boolean batched) {
    this.registry = registry;
    this.node = node;
    this.batched = batched;
  }

  Spans start(List<? extends Attempt<?>> attempts) {
    if (registry.isNoop()) {
      return NONE;
    }
    List<Observation> ofRecords = attempts.stream().map(this::observe).toList();
    Observation ofCall =
        batched
            ? tagged(Observation.createNotStarted("penstock.batch", registry))
                .contextualName(node.name() + " batch")
                .highCardinalityKeyValue("size", String.valueOf(attempts.size()))
                .start()
            : ofRecords.get(0);
    return new Spans() {
      @Override
      public AutoCloseable enter() {
        return ofCall.openScope();
      }

      @Override
      public void stop() {
        for (int i = 0; i < attempts.size(); i++) {
          if (attempts.get(i).outcome() instanceof Outcome.Failure failure) {
            ofRecords.get(i).error(failure.cause());
          }
          ofRecords.get(i).stop();
        }
        if (batched) {
          ofCall.stop();
        }
      }
    };
  }

  private Observation observe(Attempt<?> attempt) {
    ReceiverContext<RecordInfo> context =
        new ReceiverContext<>((record, name) -> record.headerText(name).orElse(null));
    context.setCarrier(attempt);
    return tagged(Observation.createNotStarted("penstock.call", () -> context, registry))
        .contextualName(node.name())
        .highCardinalityKeyValue("attempt", String.valueOf(attempt.attempt()))
        .highCardinalityKeyValue("idempotency.key", attempt.idempotencyKey())
        .start();
  }

  private Observation tagged(Observation observation) {
    return observation
        .lowCardinalityKeyValue("pipeline", node.set().pipeline())
        .lowCardinalityKeyValue("pipe", node.name());
  }
}
