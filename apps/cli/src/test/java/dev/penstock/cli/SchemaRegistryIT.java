package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.node.Node;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Programs;
import dev.penstock.testing.SharedBroker;
import dev.penstock.testing.SharedData;
import dev.penstock.testing.StandInRegistry;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One item, whose feed is added while the registry is down. */
class SchemaRegistryIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static StandInRegistry registry;
  private static Node node;
  private static String prefix;

  @BeforeAll
  static void publishAcrossAnOutage(@TempDir Path folder) throws IOException {
    registry = new StandInRegistry();
    registry.goDown();
    node =
        Node.start(
            TestNodes.settings(
                folder,
                "partitions=1",
                "resp-port=0",
                "allow-private-hosts=on",
                "schema-registry=" + registry.urlWithLogin()));
    prefix = node.context().namespace() + ".news.";
    try (OneFeed feed = new OneFeed()) {
      node.client().send("POST", "/api/feeds", Map.of("url", feed.url()));
      await().atMost(PATIENCE).until(() -> registry.refusals() >= 2);
      registry.comeBack();
      OneFeed.awaitItemAt(node.client());
    }
  }

  @AfterAll
  static void stop() {
    node.close();
    registry.close();
  }

  @Test
  void theOutageLostNothingAndMadeNoDeadLetter() {
    assertThat(node.client().get("/api/dead-letters").path("items")).isEmpty();
    for (String topic : List.of("all", "feeds", "topics")) {
      assertThat(values(prefix + topic)).hasSize(1);
      assertThat(registry.subjects()).contains(prefix + topic + "-value");
    }
    assertThat(registry.subjects())
        .allMatch(name -> name.matches(".*\\.(news\\.\\w+|channels)-value"));
  }

  @Test
  void confluentsOwnClientReadsThePublicTopics() {
    Path modules = SharedData.checkout().resolve(".ci/node_modules");
    assumeTrue(Files.isDirectory(modules), "Skipped: run 'npm install --prefix .ci' first");
    String topic = prefix + "all";
    ProcessBuilder command =
        new ProcessBuilder(
            Programs.require("node"),
            "src/test/resources/confluent-read.js",
            registry.url().toString(),
            StandInRegistry.LOGIN,
            topic,
            HexFormat.of().formatHex(values(topic).get(0)));
    command.environment().put("NODE_PATH", modules.toString());
    command.environment().put("no_proxy", "127.0.0.1");
    try (ChildProcess client = ChildProcess.start(command)) {
      client.awaitOutput(OneFeed.TITLE + " | Valley | 1");
      assertThat(client.awaitExit()).isZero();
    }
  }

  private static List<byte[]> values(String topic) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "isolation.level",
            "read_committed");
    TopicPartition partition = new TopicPartition(topic, 0);
    List<byte[]> values = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      await()
          .pollInSameThread()
          .atMost(PATIENCE)
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                return !values.isEmpty() && consumer.currentLag(partition).orElse(1) == 0;
              });
    }
    return values;
  }
}
