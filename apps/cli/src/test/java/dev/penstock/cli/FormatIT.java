package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Json;
import dev.penstock.node.Node;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Ran;
import dev.penstock.testing.SharedData;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the product to its released format: the schemas, the names of topics and stores, and a data
 * folder. {@code -Dformat.freeze} writes the files of a format that has none yet.
 */
class FormatIT {
  private static final Path FROZEN = SharedData.checkout().resolve("apps/cli/src/test/formats/1");
  private static final String APPS = "news,relay,factorial,reports";

  @TempDir static Path folder;
  private static Node node;
  private static ApiClient api;

  @BeforeAll
  static void openTheFrozenFolder(@TempDir Path scratch) throws IOException {
    if (Boolean.getBoolean("format.freeze") && !Files.exists(FROZEN)) {
      freeze(scratch);
    }
    tar("-xzf", FROZEN.resolve("data.tar.gz").toString(), "-C", folder.toString());
    node = start(folder);
    api = node.client();
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  /** A stored record names its schema by fingerprint, so any change needs the old one kept. */
  @Test
  void noSchemaHasChanged() throws IOException {
    assertThat(schemas())
        .as("Pass a changed schema's frozen text to its serde as an earlier one, and test that")
        .containsAll(Files.readAllLines(FROZEN.resolve("schemas.jsonl")));
  }

  @Test
  void everyTopicAndStoreKeepsItsName() throws IOException {
    assertThat(names(api)).containsAll(Files.readAllLines(FROZEN.resolve("names.txt")));
  }

  @Test
  void deadLettersAreThere() {
    assertThat(api.get("/api/dead-letters").findValuesAsText("payload")).containsExactly("-1");
  }

  @Test
  void historyCursorsFeedsAndWhatTheyHaveSeenAreThere() throws IOException {
    JsonNode before = Json.mapper().readTree(FROZEN.resolve("history.json").toFile());
    assertThat(api.get("/api/channels/news_all").path("items")).isEqualTo(before.path("items"));

    String feed = "/api/feeds/" + before.at("/items/0/data/feed/id").asText();
    try (OneFeed moved = new OneFeed();
        OneFeed another = new OneFeed()) {
      JsonNode lastPoll = api.get(feed).path("lastSuccess");
      api.send("PATCH", feed, Map.of("url", moved.url(), "paused", false));
      await().atMost(ofMinutes(2)).until(() -> !api.get(feed).path("lastSuccess").equals(lastPoll));
      api.send("POST", "/api/feeds", Map.of("url", another.url()));

      JsonNode next = firstEventAfter(before.path("cursor").asText());
      assertThat(next.path("seq").asLong()).isEqualTo(2);
      assertThat(next.at("/data/feed/url").asText()).isEqualTo(another.url());
    }
  }

  private static JsonNode firstEventAfter(String cursor) throws IOException {
    String events = "/events?channel=news_all&cursor=" + ApiClient.encode(cursor);
    try (InputStream stream = api.open(api.request(events).build())) {
      Stream<String> lines = new BufferedReader(new InputStreamReader(stream, UTF_8)).lines();
      String data =
          CompletableFuture.supplyAsync(
                  () -> lines.filter(line -> line.startsWith("data:")).findFirst().orElseThrow())
              .orTimeout(2, TimeUnit.MINUTES)
              .join();
      return Json.mapper().readTree(data.substring("data:".length()));
    }
  }

  private static void freeze(Path scratch) throws IOException {
    Files.createDirectories(FROZEN);
    try (Node fresh = start(scratch);
        OneFeed publisher = new OneFeed()) {
      ApiClient client = fresh.client();
      String id =
          client.send("POST", "/api/feeds", Map.of("url", publisher.url())).path("id").asText();
      OneFeed.awaitItemAt(client);
      client.send("PATCH", "/api/feeds/" + id, Map.of("paused", true));
      client.send("POST", "/api/channels/notes", Map.of("text", "kept"));
      client.send("POST", "/api/pipelines/factorial-sum/jobs?wait=1m", 5);
      client.send("POST", "/api/pipelines/factorial-sum/jobs?wait=1m", -1);
      Files.writeString(
          FROZEN.resolve("history.json"), client.get("/api/channels/news_all").toPrettyString());
      Files.write(FROZEN.resolve("names.txt"), names(client));
      Files.write(FROZEN.resolve("schemas.jsonl"), schemas());
    }
    // RocksDB's diaries name the folder that they were written in, and are never read.
    tar(
        "-czSf",
        FROZEN.resolve("data.tar.gz").toString(),
        "--exclude=LOG",
        "--exclude=LOG.old.*",
        "--exclude=OPTIONS-*",
        "--numeric-owner",
        "-C",
        scratch.toString(),
        "data");
  }

  private static Node start(Path parent) {
    return Node.start(
        Map.of(
            "data",
            parent.resolve("data").toString(),
            "apps",
            APPS,
            "partitions",
            "1",
            "allow-private-hosts",
            "true",
            "http-port",
            "0",
            "resp-port",
            "0",
            "kafka-port",
            "0"));
  }

  private static List<String> schemas() {
    return new ClassFileImporter()
        .importPackages("dev.penstock.schemas").stream()
            .filter(type -> type.isAssignableTo(SpecificRecord.class))
            .map(JavaClass::reflect)
            .map(type -> SchemaNormalization.toParsingForm(SpecificData.get().getSchema(type)))
            .sorted()
            .toList();
  }

  private static List<String> names(ApiClient client) {
    String plan = Ran.penstock("kafka", "plan", "--apps", APPS).out();
    Stream<String> topics =
        Pattern.compile("penstock\\.[\\w.-]+")
            .matcher(plan)
            .results()
            .map(topic -> "topic " + topic.group());
    Stream<String> stores =
        client.get("/api/stores").findValuesAsText("name").stream().map(store -> "store " + store);
    return Stream.concat(topics, stores).distinct().sorted().toList();
  }

  private static void tar(String... arguments) {
    List<String> command = new ArrayList<>(List.of("tar"));
    command.addAll(List.of(arguments));
    ChildProcess tar = ChildProcess.start(new ProcessBuilder(command));
    assertThat(tar.awaitExit()).as(tar.output()).isZero();
  }
}
