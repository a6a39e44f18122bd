package dev.penstock.pipe.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.kinds.StreamDefinition;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.Stores;

/** Builds the Streams topology of a set: its input, one processor, one store and two sinks. */
public final class SetTopology {
  static final String PIPES = "pipes";
  private static final String BY_KEY = "by-key";
  private static final String BY_NUMBER = "by-number";

  private SetTopology() {}

  public static Topology build(SetContext context, SetProcessor.Listener listener) {
    PipeSet set = context.set();
    String namespace = context.namespace();
    StreamsBuilder builder = new StreamsBuilder();
    builder.addStateStore(
        Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(Names.STATE), Serdes.Bytes(), Serdes.ByteArray()));
    Set<String> topics =
        new TreeSet<>(List.of(set.inputTopic(namespace), set.controlTopic(namespace)));
    KStream<byte[], OutgoingRecord> out =
        builder.stream(
                topics,
                Consumed.with(Serdes.ByteArray(), Serdes.ByteArray())
                    .withTimestampExtractor(
                        (record, previous) ->
                            record.timestamp() < 0 ? context.now() : record.timestamp())
                    .withName("input"))
            .process(() -> new SetProcessor(context, listener), Named.as(PIPES), Names.STATE);
    out.to((key, record, unused) -> record.topic(), sink(BY_KEY));
    out.to(
        (key, record, unused) -> record.topic(),
        sink(BY_NUMBER).withStreamPartitioner(new Numbered()));
    set.streams().forEach(via -> attach(via, out, builder, context));
    return builder.build();
  }

  static String nodeFor(OutgoingRecord outgoing) {
    return switch (outgoing.partition()) {
      case OutgoingRecord.BY_KEY -> BY_KEY;
      case OutgoingRecord.TO_STREAM -> outgoing.topic();
      default -> BY_NUMBER;
    };
  }

  private static Produced<byte[], OutgoingRecord> sink(String name) {
    Serde<OutgoingRecord> bytes =
        Serdes.serdeFrom(
            (topic, record) -> record.bytes(),
            (topic, data) -> {
              throw new UnsupportedOperationException("A sink only writes");
            });
    return Produced.with(Serdes.ByteArray(), bytes).withName(name);
  }

  /** Adds the user's stream after {@code out}, and sends what it returns to its exchange. */
  @SuppressWarnings("unchecked") // Flow's types match the stream to the pipe before it.
  public static <V, R> void attach(
      StreamDefinition<V, R> via,
      KStream<byte[], OutgoingRecord> out,
      StreamsBuilder builder,
      SetContext context) {
    KStream<String, V> taken =
        out.map(
            (key, record) ->
                KeyValue.pair(key == null ? null : new String(key, UTF_8), (V) record.value()),
            Named.as(via.streamsNode(context.set().graph())));
    via.stream()
        .apply(taken, builder)
        .to(
            context.host().router().topicOf(via.back()),
            Produced.with(Serdes.String(), via.back().serde()));
  }

  private static final class Numbered implements StreamPartitioner<byte[], OutgoingRecord> {
    @Override
    @SuppressWarnings("removal") // It is still the interface's one abstract method.
    public Optional<Set<Integer>> partitions(
        String topic, byte[] key, OutgoingRecord record, int count) {
      return Optional.of(Set.of(record.partition()));
    }
  }
}
