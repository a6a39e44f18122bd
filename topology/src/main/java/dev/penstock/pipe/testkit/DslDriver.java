package dev.penstock.pipe.testkit;

import dev.penstock.pipe.internal.kinds.StreamDefinition;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.task.SetTopology;
import dev.penstock.pipe.internal.task.StreamErrorHandler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyDescription;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.test.TestRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@code viaStream} code of one set on a {@link TopologyTestDriver}. That driver has one
 * partition, so it gets the committed records of all the set's partitions.
 */
final class DslDriver {
  private final TopologyTestDriver driver;
  private final List<TopologyDescription.Source> sources = new ArrayList<>();
  private final SetContext context;
  private long now;

  /**
   * The record that is being piped into the driver. Its value is an object and not bytes, so the
   * serde takes it from this field.
   */
  private @Nullable OutgoingRecord entering;

  DslDriver(SetContext context, Function<OutgoingRecord, CompletableFuture<Void>> sender) {
    this.context = context;
    this.now = context.now();
    StreamsBuilder builder = new StreamsBuilder();
    Serde<OutgoingRecord> byField =
        Serdes.serdeFrom((topic, record) -> new byte[0], (topic, bytes) -> entering);
    for (StreamDefinition<?, ?> via : context.set().streams()) {
      SetTopology.attach(
          via,
          builder.stream(
              via.streamsNode(context.set().graph()), Consumed.with(Serdes.ByteArray(), byField)),
          builder,
          context.set().graph(),
          context.namespace());
    }
    Topology topology = builder.build();
    topology.describe().globalStores().forEach(store -> sources.add(store.source()));
    topology.describe().subtopologies().stream()
        .flatMap(part -> part.nodes().stream())
        .filter(TopologyDescription.Source.class::isInstance)
        .forEach(node -> sources.add((TopologyDescription.Source) node));

    Map<String, Object> settings = new HashMap<>();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, context.set() + "-" + UUID.randomUUID());
    StreamErrorHandler.install(settings, context, sender);
    Properties properties = new Properties();
    properties.putAll(settings);
    this.driver = new TopologyTestDriver(topology, properties, Instant.ofEpochMilli(now));
  }

  boolean reads(String topic) {
    return sources.stream()
        .anyMatch(
            source ->
                source.topicPattern() == null
                    ? source.topicSet().contains(topic)
                    : source.topicPattern().matcher(topic).matches());
  }

  void deliver(OutgoingRecord record) {
    entering = record;
    byte[] value = record.partition() == OutgoingRecord.TO_STREAM ? new byte[0] : record.bytes();
    driver
        .createInputTopic(record.topic(), new ByteArraySerializer(), new ByteArraySerializer())
        .pipeInput(
            new TestRecord<>(
                new ProducerRecord<>(
                    record.topic(), null, record.time(), record.key(), value, record.headers())));
  }

  /**
   * Returns what the DSL code has written since the last call. The driver has already fed it those
   * of the records that it reads itself.
   */
  List<OutgoingRecord> drain() {
    driver.advanceWallClockTime(Duration.ofMillis(context.now() - now));
    now = context.now();
    List<OutgoingRecord> written = new ArrayList<>();
    for (String topic : new TreeSet<>(driver.producedTopicNames())) {
      for (TestRecord<byte[], byte[]> record :
          driver
              .createOutputTopic(topic, new ByteArrayDeserializer(), new ByteArrayDeserializer())
              .readRecordsToList()) {
        if (!topic.endsWith("-changelog")) {
          written.add(
              new OutgoingRecord(
                  topic,
                  OutgoingRecord.BY_KEY,
                  record.key(),
                  record.value(),
                  record.timestamp(),
                  List.of(record.headers().toArray())));
        }
      }
    }
    return written;
  }

  void close() {
    driver.close();
  }
}
