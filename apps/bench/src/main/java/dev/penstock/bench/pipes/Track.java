package dev.penstock.bench.pipes;

import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.penstock.broker.EmbeddedBroker;
import dev.penstock.pipe.HostOptions;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import dev.penstock.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;

/** A broker in this process, with no fsync, on which contenders move records between topics. */
final class Track implements AutoCloseable {
  static final int PARTITIONS = 4;

  /** Starts moving records, and returns what stops it. */
  @FunctionalInterface
  interface Contender {
    AutoCloseable start(String from, String to) throws Exception;
  }

  /** A topic with the first {@code records} records of the {@link Work}. */
  record Backlog(String topic, int records, int keys) {}

  private final Path folder = Files.createTempDirectory("penstock-bench");

  /** A deleted topic's files go at once, so that the disk is not busy with them in the next run. */
  private final EmbeddedBroker broker =
      EmbeddedBroker.start(
          folder.resolve("kafka"), Ports.free(), Map.of("log.segment.delete.delay.ms", "0"));

  private final Admin admin = Admin.create(settings());
  private int names;

  Track() throws IOException {}

  Properties settings() {
    Properties settings = new Properties();
    settings.put("bootstrap.servers", broker.bootstrapServers());
    settings.put("state.dir", folder.resolve("state" + names++).toString());
    return settings;
  }

  String newName() {
    return "bench" + names++;
  }

  String newTopic() throws ExecutionException, InterruptedException {
    String topic = newName();
    admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
    // The broker learns of a topic a moment after the controller has made it. Until then the topic
    // seems not to exist, and a producer's first batch can be refused for good.
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      ends.put(new TopicPartition(topic, partition), OffsetSpec.latest());
    }
    await().pollDelay(Duration.ZERO).until(() -> admin.listTopics().names().get().contains(topic));
    admin.listOffsets(ends).all().get();
    return topic;
  }

  /** Returns what deletes all topics made from now on, such as a contender's changelogs. */
  AutoCloseable deletingNewTopics() throws ExecutionException, InterruptedException {
    Set<String> before = admin.listTopics().names().get();
    return () ->
        admin.deleteTopics(Sets.difference(admin.listTopics().names().get(), before)).all().get();
  }

  Producer<String, String> producer(int lingerMillis) {
    Properties settings = settings();
    settings.put("batch.size", 256 << 10);
    settings.put("linger.ms", lingerMillis);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record fails the check of the output.
  Backlog filled(int records, int keys) throws ExecutionException, InterruptedException {
    String topic = newTopic();
    try (Producer<String, String> producer = producer(5)) {
      for (int i = 0; i < records; i++) {
        producer.send(new ProducerRecord<>(topic, Work.key(i, keys), Work.value(i)));
      }
    }
    return new Backlog(topic, records, keys);
  }

  /**
   * Returns committed records a second, from the first commit after a tenth of the records are out
   * to the last before nine tenths are, which leaves out the start and the tail. Once the clock has
   * stopped, it reads the whole output, and throws unless that is exactly right.
   */
  double rate(Contender contender, Backlog input) throws Exception {
    int records = input.records();
    try (AutoCloseable cleanUp = deletingNewTopics()) {
      String to = newTopic();
      try (Output output = new Output(settings(), to, new OutputCheck(records, input.keys()))) {
        double rate;
        try (AutoCloseable running = contender.start(input.topic(), to)) {
          rate = rate(output, records);
        }
        output.readRest();
        return rate;
      }
    }
  }

  /** Returns the contender that runs in this JVM of its own, with this many calls at once. */
  Contender contender(WorkerProcess jvm, int concurrency) {
    return (from, to) ->
        jvm.start(
            new Worker.Run(broker.bootstrapServers(), folder.resolve(to), from, to, concurrency));
  }

  /** Returns all that a topology which was written by hand changes of Streams' defaults. */
  static Map<String, Object> handWrittenSettings(String applicationId) {
    // The batch size is Penstock's own, so that a ratio shows the library and not its tuning.
    return Map.of(
        "application.id",
        applicationId,
        "processing.guarantee",
        StreamsConfig.EXACTLY_ONCE_V2,
        "producer.batch.size",
        128 << 10);
  }

  /** Runs a topology that was written by hand, exactly once. */
  AutoCloseable streams(StreamsBuilder builder, Map<String, Object> own) {
    Properties settings = settings();
    settings.putAll(own);
    settings.putAll(handWrittenSettings(newName()));
    KafkaStreams streams = new KafkaStreams(builder.build(), settings);
    streams.start();
    return streams;
  }

  PipeHost host(Pipeline pipeline) {
    return PipeHost.start(HostOptions.of(settings()).namespace(newName()), List.of(pipeline));
  }

  @Override
  public void close() throws IOException {
    admin.close();
    broker.close();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static double rate(Output output, int records) throws InterruptedException {
    List<Output.Commit> commits =
        output.watchUpTo(records * 9L / 10).stream()
            .filter(commit -> commit.offsets() >= records / 10)
            .toList();
    if (commits.size() < 2) {
      throw new IllegalStateException("A run had too few commits to time. Raise --records.");
    }
    Output.Commit first = commits.get(0);
    Output.Commit last = commits.get(commits.size() - 1);
    // Commit markers take up offsets too, so the records are counted.
    LongAdder between = new LongAdder();
    output.readUpTo(
        records,
        (record, number) -> {
          if (last.includes(record) && !first.includes(record)) {
            between.increment();
          }
        });
    return between.sum() * 1e9 / (last.nanos() - first.nanos());
  }
}
