package dev.penstock.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Main;
import dev.penstock.node.Node;
import dev.penstock.pipe.PipeHost;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * A node with an embedded broker and one partition, which hosts the bundled applications and a
 * {@link Shop}. Like the shop, it uses only the public API of format 1's release.
 */
final class ShopNode implements AutoCloseable {
  private static final String BUNDLED_APPS = "news,relay,factorial,reports";

  private final Node node;
  private final ApiClient api;

  ShopNode(Path dataFolder, Shop shop, Map<String, String> moreSettings) {
    Map<String, String> settings = new HashMap<>(moreSettings);
    settings.put("data", dataFolder.toString());
    settings.put("apps", BUNDLED_APPS + "," + Shop.NAME);
    settings.put("partitions", "1");
    settings.put("allow-private-hosts", "true");
    List.of("http-port", "resp-port", "kafka-port").forEach(port -> settings.put(port, "0"));
    node = Node.start(settings, List.of(shop));
    api = node.client();
  }

  ApiClient api() {
    return api;
  }

  PipeHost pipes() {
    return node.context().pipes();
  }

  /** Sends one order for each detail, and returns once they are durable. */
  void order(Shop.Kind kind, String key, String... details) {
    for (String detail : details) {
      pipes().send(Shop.ORDERS, key, new Shop.Order(kind, detail)).join();
    }
  }

  /** Returns the committed entries of a store, in the order of their keys. */
  List<JsonNode> entries(String store) {
    return pipes().space().scan(store, "", "", 1000).join().items().stream()
        .map(entry -> entry.value())
        .toList();
  }

  void awaitEntries(String store, int count) {
    await(count + " entries in " + store)
        .atMost(ofMinutes(2))
        .until(() -> entries(store).size(), size -> size == count);
  }

  /** Returns the committed records of a topic, named without the namespace. */
  List<ConsumerRecord<String, byte[]>> records(String topic) {
    Map<String, Object> config = new HashMap<>(node.context().kafkaConfig());
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
    TopicPartition partition = new TopicPartition(node.context().namespace() + "." + topic, 0);
    List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
    try (Consumer<String, byte[]> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
      while (consumer.position(partition) < end) {
        consumer.poll(ofMillis(20)).forEach(records::add);
      }
    }
    return records;
  }

  /** Returns the names of the bundled applications' topics, and of all stores. */
  List<String> names() {
    StringWriter plan = new StringWriter();
    if (Main.run(new String[] {"kafka", "plan", "--apps", BUNDLED_APPS}, plan, plan) != 0) {
      throw new IllegalStateException(plan.toString());
    }
    Stream<String> topics =
        Pattern.compile("penstock\\.[\\w.-]+")
            .matcher(plan.toString())
            .results()
            .map(topic -> "topic " + topic.group());
    Stream<String> stores =
        api.get("/api/stores").findValuesAsText("name").stream().map(store -> "store " + store);
    return Stream.concat(topics, stores).distinct().sorted().toList();
  }

  @Override
  public void close() {
    node.close();
  }
}
