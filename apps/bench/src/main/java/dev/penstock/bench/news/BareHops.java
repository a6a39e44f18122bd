package dev.penstock.bench.news;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/** Three Kafka Streams applications in a row, each stateful and exactly once, tuned for latency. */
final class BareHops implements AutoCloseable {
  private static final int HOPS = 3;
  private static final int PARTITIONS = 4;
  private static final int KEYS = 100;

  private final List<KafkaStreams> hops = new ArrayList<>();
  private final KafkaProducer<String, String> producer;
  private final KafkaConsumer<String, String> consumer;
  private final Thread reader;

  /** Starts them, and passes on each value that comes out committed. */
  BareHops(String broker, Path state, Consumer<String> arrivals)
      throws InterruptedException, ExecutionException {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
      admin
          .createTopics(
              IntStream.rangeClosed(0, HOPS)
                  .mapToObj(hop -> new NewTopic(topic(hop), PARTITIONS, (short) 1))
                  .toList())
          .all()
          .get();
    }
    for (int hop = 0; hop < HOPS; hop++) {
      hops.add(start(hop, broker, state));
    }
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker, "linger.ms", 0),
            new StringSerializer(),
            new StringSerializer());
    consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", broker, "isolation.level", "read_committed"),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.assign(
        IntStream.range(0, PARTITIONS).mapToObj(n -> new TopicPartition(topic(HOPS), n)).toList());
    reader = new Thread(() -> read(arrivals), "bare-reader");
    reader.start();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A record that is lost shows in the rate.
  void send(int number, String value) {
    producer.send(new ProducerRecord<>(topic(0), "key-" + number % KEYS, value));
  }

  private static KafkaStreams start(int hop, String broker, Path state) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.<String, String>stream(topic(hop))
        .groupByKey()
        .reduce((earlier, latest) -> latest)
        .toStream()
        .to(topic(hop + 1));
    Properties config = new Properties();
    config.put("application.id", "bare-hop-" + hop);
    config.put("bootstrap.servers", broker);
    config.put("state.dir", state.toString());
    config.put("default.key.serde", Serdes.StringSerde.class);
    config.put("default.value.serde", Serdes.StringSerde.class);
    config.put("processing.guarantee", "exactly_once_v2");
    config.put("statestore.cache.max.bytes", 0);
    config.put("commit.interval.ms", 20);
    config.put("poll.ms", 20);
    config.put("retry.backoff.ms", 2);
    config.put("linger.ms", 0);
    KafkaStreams streams = new KafkaStreams(builder.build(), config);
    streams.start();
    return streams;
  }

  private void read(Consumer<String> arrivals) {
    try (consumer) {
      while (true) {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> arrivals.accept(record.value()));
      }
    } catch (WakeupException closing) {
      // The run is over.
    }
  }

  private static String topic(int hop) {
    return "bare-" + hop;
  }

  @Override
  public void close() {
    consumer.wakeup();
    Uninterruptibles.joinUninterruptibly(reader);
    producer.close();
    hops.forEach(KafkaStreams::close);
  }
}
