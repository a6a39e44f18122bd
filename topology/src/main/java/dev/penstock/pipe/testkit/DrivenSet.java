package dev.penstock.pipe.testkit;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.task.SetProcessor;
import dev.penstock.pipe.internal.task.SetTask;
import dev.penstock.pipe.internal.task.SetTopology;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.test.TestRecord;
import org.jspecify.annotations.Nullable;

/** One set on a {@link TopologyTestDriver}. The driver's own clock serves only to punctuate. */
final class DrivenSet implements AutoCloseable {
  private final Set<String> inputs;
  private final TopologyTestDriver driver;
  private final AtomicReference<@Nullable SetProcessor> processor = new AtomicReference<>();

  DrivenSet(SetContext context) {
    PipeSet set = context.set();
    this.inputs =
        new HashSet<>(
            List.of(set.inputTopic(context.namespace()), set.controlTopic(context.namespace())));
    Properties settings = new Properties();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, set + "-" + UUID.randomUUID());
    SetProcessor.Listener listener =
        new SetProcessor.Listener() {
          @Override
          public void opened(SetProcessor opened) {
            processor.set(opened);
          }

          @Override
          public void closed(SetProcessor closed) {
            processor.set(null);
          }
        };
    this.driver =
        new TopologyTestDriver(
            SetTopology.build(context, Stores.inMemoryKeyValueStore(Names.STATE), listener),
            settings,
            Instant.EPOCH);
  }

  boolean reads(String topic) {
    return inputs.contains(topic);
  }

  void deliver(OutgoingRecord record) {
    driver
        .createInputTopic(record.topic(), new ByteArraySerializer(), new ByteArraySerializer())
        .pipeInput(new TestRecord<>(record.toProducerRecord()));
  }

  /** Returns what the set has written since last asked. It has read its own share already. */
  List<OutgoingRecord> drain() {
    List<OutgoingRecord> written = new ArrayList<>();
    for (String topic : new TreeSet<>(driver.producedTopicNames())) {
      TestOutputTopic<byte[], byte[]> output =
          driver.createOutputTopic(topic, new ByteArrayDeserializer(), new ByteArrayDeserializer());
      for (TestRecord<byte[], byte[]> record : output.readRecordsToList()) {
        if (!topic.endsWith("-changelog")) {
          written.add(
              new OutgoingRecord(
                  topic,
                  0,
                  record.key(),
                  record.value(),
                  record.timestamp(),
                  List.of(record.headers().toArray())));
        }
      }
    }
    return written;
  }

  long wakeAt(long now) {
    SetTask task = processor().task();
    task.caughtUpTo(now);
    return task.wakeAt(now);
  }

  void work() {
    driver.advanceWallClockTime(Duration.ofMillis(1));
  }

  void restart() {
    processor().reload();
  }

  ReadOnlyKeyValueStore<Bytes, byte[]> store() {
    return driver.getKeyValueStore(Names.STATE);
  }

  @Override
  public void close() {
    driver.close();
  }

  private SetProcessor processor() {
    return requireNonNull(processor.get(), "The tester is closed");
  }
}
