package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Ran;
import dev.penstock.testing.SharedBroker;
import dev.penstock.testing.SharedData;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the tutorial's files as a project outside the checkout, and runs it as the page says. */
class TutorialIT {
  private static final Pattern FILE =
      Pattern.compile("^`([^`\\s]+)`\n\n```\\w+\n(.*?)^```$", Pattern.MULTILINE | Pattern.DOTALL);
  private static final String VERSION = "0.1.0";
  private static final String CUSTOMER = "{\"name\":\"Corner Cafe\",\"tier\":\"gold\"}";

  @TempDir static Path project;

  @BeforeAll
  static void build() throws IOException {
    Matcher file =
        FILE.matcher(Files.readString(SharedData.checkout().resolve("docs/tutorial.md")));
    while (file.find()) {
      Path path = project.resolve(file.group(1));
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.group(2));
    }
    ProcessBuilder maven =
        new ProcessBuilder(
            "mvn",
            "--batch-mode",
            "--offline",
            "-Dmaven.repo.local=" + repository(),
            "package",
            "dependency:tree",
            "-DoutputFile=target/tree.txt");
    maven.directory(project.toFile()).environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    try (ChildProcess build = ChildProcess.start(maven)) {
      build.awaitExit();
      assertThat(build.output()).contains("Tests run: 6, Failures: 0, Errors: 0", "BUILD SUCCESS");
    }
  }

  @Test
  void theLibraryBringsNoBrokerAndNoWebServer() {
    assertThat(project.resolve("target/dependency").toFile().list())
        .anyMatch(jar -> jar.startsWith("kafka-streams"))
        .noneMatch(
            jar -> jar.matches("(kafka_|kafka-server|vertx|netty|penstock-(node|broker)).*"));
  }

  @Test
  void anApplicationCompilesWithoutTheBrokerScalaOrTheNode() {
    assertThat(project.resolve("target/tree.txt"))
        .content()
        .contains(":penstock-node-api:", ":vertx-web:")
        .doesNotContain(
            ":penstock-node:",
            ":penstock-broker:",
            ":kafka_",
            ":kafka-server",
            "scala",
            ":penstock-schemas:");
  }

  @Test
  void aJobRunsFromItsOwnMain() {
    try (ChildProcess main = java("example.Primes", "1000000")) {
      assertThat(main.awaitExit()).as(main.output()).isZero();
      assertThat(main.output()).contains("DONE 78498");
    }
  }

  @Test
  void jobsRunInANodeThatIsGivenTheJar(@TempDir Path data) {
    Map<String, String> settings =
        TestNodes.settings(data, "resp-port=0", "app-jar=" + project.resolve("target/pipes.jar"));
    try (ChildProcess node = TestNodes.run(settings).awaitOutput(TestNodes.READY)) {
      String server = "http://127.0.0.1:" + settings.get("http-port");

      assertThat(Ran.penstock("submit", "primes", "1000000", "--server", server).out())
          .isEqualToIgnoringNewLines("78498");
      Ran.penstock("submit", "notes", "\"Buy milk\"", "--server", server).result();
      assertThat(data.resolve("apps/notes/notes.txt")).hasContent("Buy milk");
    }
  }

  @Test
  void theServiceEnrichesNewOrdersAndFinishesItsCallWhenItIsStopped() throws Exception {
    Map<String, Object> kafka =
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest");
    try (Admin admin = Admin.create(kafka)) {
      admin
          .createTopics(
              Stream.of("orders-eu", "orders-us", "customers", "priced-orders")
                  .map(topic -> new NewTopic(topic, 1, (short) 1))
                  .toList())
          .all()
          .get();
    }
    try (PriceApi api = new PriceApi(429, 503);
        Producer<String, String> shop =
            new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer());
        Consumer<String, String> priced =
            new KafkaConsumer<>(kafka, new StringDeserializer(), new StringDeserializer())) {
      shop.send(new ProducerRecord<>("customers", "c-1", CUSTOMER)).get();
      shop.send(order("orders-eu", "before-the-start", "tea")).get();
      priced.assign(List.of(new TopicPartition("priced-orders", 0)));
      try (ChildProcess service = java("example.Enrichment", api.address()).awaitOutput("Ready")) {
        for (ProducerRecord<String, String> record :
            List.of(
                order("orders-eu", "unknown", "typo"),
                order("orders-eu", "pending", "jam"),
                order("orders-eu", "cancelled", "tea"),
                order("orders-eu", "cancelled", "tea"),
                new ProducerRecord<String, String>("orders-eu", "cancelled", null))) {
          shop.send(record).get();
        }

        List<ConsumerRecord<String, String>> written = read(priced, 2);
        assertThat(written)
            .extracting(ConsumerRecord::key, ConsumerRecord::value)
            .containsExactly(
                tuple("cancelled", "{\"sku\":\"tea\",\"customer\":" + CUSTOMER + ",\"cents\":300}"),
                tuple("cancelled", null));
        assertThat(written.get(0).headers().lastHeader("tier").value())
            .asString()
            .isEqualTo("gold");
        service.awaitOutput("penstock.call");

        shop.send(order("orders-us", "in-flight", "cake")).get();
        assertThat(api.askedForCake).succeedsWithin(ofMinutes(2));
        service.signal("TERM");
        service.awaitOutput("Stopping");
        api.mayPriceCake.complete(null);

        assertThat(read(priced, 1)).extracting(ConsumerRecord::key).containsExactly("in-flight");
      }
    }
  }

  private static ProducerRecord<String, String> order(String topic, String id, String sku) {
    return new ProducerRecord<>(topic, id, "{\"customerId\":\"c-1\",\"sku\":\"" + sku + "\"}");
  }

  private static List<ConsumerRecord<String, String>> read(
      Consumer<String, String> consumer, int atLeast) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    await()
        .atMost(ofMinutes(2))
        .pollInSameThread()
        .until(
            () -> {
              consumer.poll(ofMillis(100)).forEach(records::add);
              return records.size() >= atLeast;
            });
    return records;
  }

  /** Answers with prices once it has given these refusals. A call for cake waits for the test. */
  private static final class PriceApi implements AutoCloseable {
    private static final byte[] PRICES =
        "{\"cents\":{\"tea\":300,\"cake\":500},\"pending\":[\"jam\"]}".getBytes(UTF_8);

    final CompletableFuture<Void> askedForCake = new CompletableFuture<>();
    final CompletableFuture<Void> mayPriceCake = new CompletableFuture<>();
    private final Queue<Integer> refusals;
    private final HttpServer server;

    PriceApi(Integer... refusals) throws IOException {
      this.refusals = new ArrayDeque<>(List.of(refusals));
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext("/prices", this::answer);
      server.start();
    }

    String address() {
      return "http://127.0.0.1:" + server.getAddress().getPort() + "/prices";
    }

    private void answer(HttpExchange exchange) throws IOException {
      try (exchange) {
        if (new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("cake")) {
          askedForCake.complete(null);
          mayPriceCake.join();
        }
        exchange.getResponseHeaders().add("Retry-After", "0");
        exchange.sendResponseHeaders(refusals.isEmpty() ? 200 : refusals.remove(), PRICES.length);
        exchange.getResponseBody().write(PRICES);
      }
    }

    @Override
    public void close() {
      mayPriceCake.complete(null);
      server.stop(0);
    }
  }

  private static ChildProcess java(String main, String argument) {
    return ChildProcess.start(
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + project,
                "-cp",
                "target/pipes.jar:target/dependency/*",
                main,
                SharedBroker.bootstrapServers(),
                argument)
            .directory(project.toFile()));
  }

  /**
   * Returns the user's local repository as it would be after {@code mvn install}, leaving it be.
   */
  private static Path repository() throws IOException {
    Path real = Path.of(System.getProperty("localRepository"));
    Path repository = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "repository");
    link(real, repository, "dev");
    link(real.resolve("dev"), Files.createDirectory(repository.resolve("dev")), "penstock");
    install(repository, "penstock", SharedData.checkout().resolve("pom.xml"), "pom");
    for (String module :
        List.of(
            "pipe-schemas",
            "schemas",
            "serdes",
            "broker",
            "topology",
            "apps/node-api",
            "apps/node")) {
      Path folder = SharedData.checkout().resolve(module);
      String artifact = "penstock-" + folder.getFileName();
      install(repository, artifact, folder.resolve("pom.xml"), "pom");
      install(
          repository,
          artifact,
          folder.resolve("target/" + artifact + "-" + VERSION + ".jar"),
          "jar");
    }
    return repository;
  }

  private static void link(Path from, Path to, String except) throws IOException {
    for (String name : Objects.requireNonNullElse(from.toFile().list(), new String[0])) {
      if (!name.equals(except)) {
        Files.createSymbolicLink(to.resolve(name), from.resolve(name));
      }
    }
  }

  private static void install(Path repository, String artifact, Path file, String type)
      throws IOException {
    Path folder =
        Files.createDirectories(repository.resolve("dev/penstock/" + artifact + "/" + VERSION));
    Files.copy(file, folder.resolve(artifact + "-" + VERSION + "." + type));
  }
}
