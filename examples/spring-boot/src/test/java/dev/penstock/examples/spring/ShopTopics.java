package dev.penstock.examples.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.testing.SharedBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Creates the topics of {@link Shop}, writes to its inputs and reads its committed results. */
final class ShopTopics implements AutoCloseable {
  static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  static final String PARENT_SPAN = "00f067aa0ba902b7";

  private static final int PARTITIONS = 3;
  private static final List<String> INPUTS = List.of("orders", "quotes");
  private static final List<String> OUTPUTS = List.of("orders-priced", "quotes-priced");

  private final KafkaProducer<String, Order> producer;
  private final KafkaConsumer<String, Priced> consumer;
  private final List<Priced> results = new ArrayList<>();

  /** The result that each order sent so far should have. */
  final List<Priced> expected = new ArrayList<>();

  ShopTopics() throws Exception {
    String servers = SharedBroker.bootstrapServers();
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
      admin
          .createTopics(
              Stream.concat(INPUTS.stream(), OUTPUTS.stream())
                  .map(name -> new NewTopic(name, PARTITIONS, (short) 1))
                  .toList())
          .all()
          .get();
    }
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", servers), new StringSerializer(), Shop.ORDER.serializer());
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                servers,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest"),
            new StringDeserializer(),
            Shop.PRICED.deserializer());
    consumer.assign(
        OUTPUTS.stream()
            .flatMap(
                topic -> IntStream.range(0, PARTITIONS).mapToObj(i -> new TopicPartition(topic, i)))
            .toList());
  }

  /** Sends an order to each partition of both inputs, with the id {@code <prefix>-<topic>-<n>}. */
  void send(String prefix) throws Exception {
    for (String topic : INPUTS) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        Order order = new Order(prefix + "-" + topic + "-" + partition, partition + 1);
        var record = new ProducerRecord<>(topic, partition, order.id(), order);
        record
            .headers()
            .add("traceparent", ("00-" + TRACE + "-" + PARENT_SPAN + "-01").getBytes(UTF_8));
        producer.send(record).get();
        expected.add(new Priced(order.id(), order.quantity() * 100L));
      }
    }
  }

  /** Returns all the results that have been committed so far. */
  List<Priced> results() {
    consumer.poll(Duration.ofMillis(50)).forEach(record -> results.add(record.value()));
    return results;
  }

  @Override
  public void close() {
    producer.close();
    consumer.close();
  }
}
