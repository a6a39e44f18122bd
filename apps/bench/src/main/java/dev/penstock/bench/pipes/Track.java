package dev.penstock.bench.pipes;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.penstock.broker.EmbeddedBroker;
import dev.penstock.pipe.HostOptions;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import dev.penstock.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;

/** A broker in this process, with no fsync, on which contenders move records between topics. */
final class Track implements AutoCloseable {
  static final int PARTITIONS = 4;
  private static final Duration LONGEST_RUN = Duration.ofMinutes(2);

  /** Starts moving records, and returns what stops it. */
  @FunctionalInterface
  interface Contender {
    AutoCloseable start(String from, String to) throws Exception;
  }

  private final Path folder = Files.createTempDirectory("penstock-bench");
  private final EmbeddedBroker broker =
      EmbeddedBroker.start(folder.resolve("kafka"), Ports.free(), Map.of());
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
    return topic;
  }

  /** Returns a new topic of 512-byte records, whose keys come round in turn. */
  @SuppressWarnings("FutureReturnValueIgnored") // A lost record would stop every run short.
  String filled(int records, int keys) throws ExecutionException, InterruptedException {
    String topic = newTopic();
    Properties settings = settings();
    settings.put("batch.size", 256 << 10);
    try (Producer<String, String> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      String value = "x".repeat(512);
      for (int i = 0; i < records; i++) {
        producer.send(new ProducerRecord<>(topic, "key" + i % keys, value));
      }
    }
    return topic;
  }

  /**
   * Returns committed records a second, from when a tenth of {@code records} are out until nine
   * tenths are, which leaves out the start and the tail.
   */
  double rate(Contender contender, String from, int records) throws Exception {
    String to = newTopic();
    double rate;
    try (AutoCloseable running = contender.start(from, to);
        Consumer<byte[], byte[]> markers = committedReader()) {
      long giveUp = System.nanoTime() + LONGEST_RUN.toNanos();
      long first = await(markers, to, records / 10, giveUp);
      long started = System.nanoTime();
      long last = await(markers, to, records * 9L / 10, giveUp);
      rate = (last - first) * 1e9 / (System.nanoTime() - started);
    }
    admin.deleteTopics(List.of(to)).all().get();
    return rate;
  }

  /** Returns the median rate of each contender. They take turns, after one round to warm up. */
  double[] medians(List<Contender> contenders, String from, int records, int rounds)
      throws Exception {
    double[][] rates = new double[contenders.size()][rounds];
    for (int round = -1; round < rounds; round++) {
      for (int i = 0; i < contenders.size(); i++) {
        rates[i][Math.max(0, round)] = rate(contenders.get(i), from, records);
      }
    }
    return Arrays.stream(rates).mapToDouble(Quantiles.median()::compute).toArray();
  }

  /** Runs a topology that was written by hand, exactly once. */
  AutoCloseable streams(StreamsBuilder builder, int threads) {
    Properties settings = settings();
    settings.put("application.id", newName());
    settings.put("processing.guarantee", StreamsConfig.EXACTLY_ONCE_V2);
    settings.put("num.stream.threads", threads);
    // Penstock's own batch size, so that the ratio shows the library and not its tuning.
    settings.put("producer.batch.size", 128 << 10);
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

  private Consumer<byte[], byte[]> committedReader() {
    Properties settings = settings();
    settings.put("isolation.level", "read_committed");
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Goes by offsets, so that measuring costs nothing; each commit adds one to each partition's. */
  private static long await(Consumer<?, ?> markers, String topic, long count, long giveUp)
      throws InterruptedException {
    List<TopicPartition> partitions =
        IntStream.range(0, PARTITIONS).mapToObj(p -> new TopicPartition(topic, p)).toList();
    while (System.nanoTime() < giveUp) {
      long committed = markers.endOffsets(partitions).values().stream().mapToLong(end -> end).sum();
      if (committed >= count) {
        return committed;
      }
      Thread.sleep(10);
    }
    throw new IllegalStateException("A contender did not write " + count + " records in time");
  }
}
