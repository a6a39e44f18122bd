package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.Step;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;

/**
 * A pipe that hands records to the user's Streams DSL code, which ends in the exchange {@code
 * back}.
 */
public record StreamDefinition<V, R>(
    BiFunction<KStream<String, V>, StreamsBuilder, KStream<String, R>> stream, Exchange<R> back)
    implements PipeDefinition {
  /** Returns the name of the Streams node at which the user's stream begins. */
  public String streamsNode(Graph graph) {
    return "stream-" + graph.readerOf(back).orElseThrow().storedName();
  }

  @Override
  public String kind() {
    return "stream";
  }

  @Override
  public Pipe create(PipeContext context) {
    String node = streamsNode(context.node().set().graph());
    return new Pipe() {
      @Override
      public void accept(Object value, Envelope envelope, Step step) {
        step.send(
            new OutgoingRecord(
                node,
                OutgoingRecord.TO_STREAM,
                envelope.rawKey(),
                value,
                envelope.time(),
                envelope.kafkaHeaders()));
      }

      @Override
      public void report(Envelope envelope, Step step) {
        // What comes back from the stream belongs to no job or split, so nothing awaits a report.
      }
    };
  }

  @Override
  public List<Target<?>> targets() {
    return List.of(back);
  }
}
