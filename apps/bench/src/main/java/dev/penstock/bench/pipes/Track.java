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
import org.apache.kafka.clients.consumer.ConsumerRecords;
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
    Map<TopicPartition, Long> first;
    Map<TopicPartition, Long> last;
    long nanos;
    try (AutoCloseable running = contender.start(from, to);
        Consumer<byte[], byte[]> reader = committedReader()) {
      long giveUp = System.nanoTime() + LONGEST_RUN.toNanos();
      first = await(reader, to, records / 10, giveUp);
      long started = System.nanoTime();
      last = await(reader, to, records * 9L / 10, giveUp);
      nanos = System.nanoTime() - started;
    }
    double rate = recordsBetween(first, last) * 1e9 / nanos;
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
  AutoCloseable streams(StreamsBuilder builder, Map<String, Object> own) {
    Properties settings = settings();
    settings.putAll(own);
    settings.put("application.id", newName());
    settings.put("processing.guarantee", StreamsConfig.EXACTLY_ONCE_V2);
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

  /** Commit markers take up offsets too, so the records are counted, once the clock has stopped. */
  private long recordsBetween(Map<TopicPartition, Long> first, Map<TopicPartition, Long> last) {
    long count = 0;
    try (Consumer<byte[], byte[]> reader = committedReader()) {
      reader.assign(first.keySet());
      first.forEach(reader::seek);
      while (last.entrySet().stream()
          .anyMatch(end -> reader.position(end.getKey()) < end.getValue())) {
        ConsumerRecords<byte[], byte[]> read = reader.poll(Duration.ofMillis(100));
        for (Map.Entry<TopicPartition, Long> end : last.entrySet()) {
          count +=
              read.records(end.getKey()).stream()
                  .filter(record -> record.offset() < end.getValue())
                  .count();
        }
      }
    }
    return count;
  }

  /** Returns the committed ends once they add up to {@code count}. It reads no record. */
  private static Map<TopicPartition, Long> await(
      Consumer<?, ?> reader, String topic, long count, long giveUp) throws InterruptedException {
    List<TopicPartition> partitions =
        IntStream.range(0, PARTITIONS).mapToObj(p -> new TopicPartition(topic, p)).toList();
    while (System.nanoTime() < giveUp) {
      Map<TopicPartition, Long> ends = reader.endOffsets(partitions);
      if (ends.values().stream().mapToLong(end -> end).sum() >= count) {
        return ends;
      }
      Thread.sleep(10);
    }
    throw new IllegalStateException("A contender did not write " + count + " records in time");
  }
}
