package dev.penstock.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.pipe.AsyncStreams;
import dev.penstock.pipe.PipeControl;
import dev.penstock.pipe.PipelineException;
import dev.penstock.testing.Ports;
import dev.penstock.testing.SharedBroker;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

class ShopIT {
  private static final String STREAMS = "--spring.kafka.streams.properties.";
  private static ShopTopics topics;

  private final StandInPricing pricing = new StandInPricing();
  private final InMemorySpanExporter spans = InMemorySpanExporter.create();
  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = Ports.free();
  @TempDir Path state;

  @BeforeAll
  static void createTopics() throws Exception {
    topics = new ShopTopics();
  }

  @AfterAll
  static void closeClients() {
    topics.close();
  }

  /** A start takes seconds, so one test follows the application through its life. */
  @Test
  void theRecipeStartsReportsDrainsAndFails() throws Exception {
    try (var shop = start(STREAMS + "rocksdb.config.setter=" + Faults.SlowStores.class.getName())) {
      itIsAliveButNotReadyUntilItsTasksRun();
      eachRecordHasOneResultAndASpanInItsTrace();
      thePipeAndTheStepHaveMetersBesideThoseOfTheObservation();
      anOutageOrAPauseIsShownAndAsksForNoRestart(shop.getBean(Pipes.class).host().pipe("price"));
      aCloseCommitsTheCallsInFlight(shop);
    }
    try (var shop =
        start(STREAMS + "main.consumer.interceptor.classes=" + Faults.FatalRead.class.getName())) {
      noCallIsRepeatedAfterTheRestart();
      aStopForGoodFailsBothProbes();
    }
  }

  @Test
  void aRefusalFromAsyncStreamsFailsTheStartWithItsMessage() {
    assertThatThrownBy(
            () ->
                start(
                        "--spring.application.name=refused",
                        "--spring.main.web-application-type=none",
                        STREAMS + "processing.guarantee=at_least_once")
                    .close())
        .rootCause()
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("An async step needs processing.guarantee=exactly_once_v2");
  }

  private void itIsAliveButNotReadyUntilItsTasksRun() throws Exception {
    try {
      assertThat(statuses()).containsExactly("DOWN", "DOWN");
      assertProbes(503, 200);
    } finally {
      Faults.SlowStores.RELEASED.complete(null);
    }
    eventually(() -> assertProbes(200, 200));
  }

  private void eachRecordHasOneResultAndASpanInItsTrace() throws Exception {
    topics.send("first");
    awaitAllResults();
    eventually(
        () ->
            assertThat(spans.getFinishedSpanItems())
                .filteredOn(span -> span.getTraceId().equals(ShopTopics.TRACE))
                .allMatch(span -> span.getParentSpanId().equals(ShopTopics.PARENT_SPAN))
                .extracting(SpanData::getName)
                .containsExactlyInAnyOrder("price", "price", "price", "quote", "quote", "quote"));
  }

  /** Prometheus leaves out a meter that clashes with another, so each is looked for by its tags. */
  private void thePipeAndTheStepHaveMetersBesideThoseOfTheObservation() throws Exception {
    List<String> scrape = get("prometheus").body().lines().toList();
    for (String tags :
        List.of("pipe=\"price\",pipeline=\"orders\"", "pipe=\"quote\",pipeline=\"shop\"")) {
      for (String name :
          List.of(
              "penstock_pipe_records_total",
              "penstock_pipe_call_seconds_count",
              "penstock_call_seconds_count")) {
        assertThat(scrape)
            .filteredOn(line -> line.startsWith(name + "{") && line.contains(tags))
            .as("%s with %s", name, tags)
            .singleElement()
            .asString()
            .matches(".* 3(\\.0)?");
      }
    }
  }

  private void anOutageOrAPauseIsShownAndAsksForNoRestart(PipeControl price) throws Exception {
    pricing.down = true;
    topics.send("outage");
    eventually(() -> assertThat(waiting()).allMatch(why -> why.contains("Pricing is away")));
    assertProbes(200, 200);

    price.pause().join();
    pricing.down = false;
    eventually(() -> assertThat(waiting().get(0)).startsWith("Paused by an operator"));
    assertProbes(200, 200);

    price.resume().join();
    awaitAllResults();
    eventually(() -> assertThat(waiting()).containsExactly("", ""));
  }

  private void aCloseCommitsTheCallsInFlight(ConfigurableApplicationContext shop) throws Exception {
    topics.send("held");
    eventually(() -> assertThat(pricing.calls).hasSameSizeAs(topics.expected));

    Thread closer = new Thread(shop::close);
    closer.start();
    awaitInside(closer, AsyncStreams.class);
    pricing.heldQuotes.countDown();
    awaitInside(closer, Pipes.class);
    pricing.heldOrders.countDown();
    closer.join();

    awaitAllResults();
  }

  private void noCallIsRepeatedAfterTheRestart() throws Exception {
    topics.send("restarted");
    awaitAllResults();
    assertThat(pricing.calls)
        .containsExactlyInAnyOrderElementsOf(topics.expected.stream().map(Priced::id).toList());
    eventually(() -> assertProbes(200, 200));
  }

  private void aStopForGoodFailsBothProbes() throws Exception {
    Faults.FatalRead.armed = true;
    topics.send("fatal");
    eventually(
        () -> {
          JsonNode causes = health().at("/fatalErrors/details");
          assertThat(causes.path("pipes").asText()).contains("A planted fault");
          assertThat(causes.path("asyncSteps").asText()).contains("has failed");
        });
    assertThat(statuses()).containsExactly("DOWN", "DOWN");
    assertProbes(503, 503);
  }

  private ConfigurableApplicationContext start(String... arguments) {
    SpringApplication application = new SpringApplication(Shop.class);
    application.addInitializers(
        (GenericApplicationContext context) -> {
          context.registerBean(StandInPricing.class, () -> pricing);
          context.registerBean(SpanProcessor.class, () -> SimpleSpanProcessor.create(spans));
        });
    Stream<String> common =
        Stream.of(
            "--spring.kafka.bootstrap-servers=" + SharedBroker.bootstrapServers(),
            "--spring.kafka.streams.state-dir=" + state,
            "--spring.main.banner-mode=off",
            "--server.address=127.0.0.1",
            "--server.port=" + port);
    return application.run(Stream.concat(common, Stream.of(arguments)).toArray(String[]::new));
  }

  private void assertProbes(int readiness, int liveness) throws Exception {
    assertThat(get("health/readiness").statusCode()).as("readiness").isEqualTo(readiness);
    assertThat(get("health/liveness").statusCode()).as("liveness").isEqualTo(liveness);
  }

  /** Returns the status of the host, and that of the streams. */
  private List<String> statuses() throws Exception {
    JsonNode health = health();
    return List.of(health.at("/pipes/status").asText(), health.at("/asyncSteps/status").asText());
  }

  /** Returns why the pipe waits, and why the step does. */
  private List<String> waiting() throws Exception {
    JsonNode health = health();
    return List.of(
        health.at("/pipes/details/waiting/orders.price").asText(),
        health.at("/asyncSteps/details/waiting/quote").asText());
  }

  private JsonNode health() throws Exception {
    return new ObjectMapper().readTree(get("health").body()).path("components");
  }

  private HttpResponse<String> get(String endpoint) throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + port + "/actuator/" + endpoint);
    return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static void awaitAllResults() {
    eventually(
        () -> assertThat(topics.results()).containsExactlyInAnyOrderElementsOf(topics.expected));
  }

  private static void awaitInside(Thread thread, Class<?> type) {
    eventually(
        () ->
            assertThat(Arrays.stream(thread.getStackTrace()).map(StackTraceElement::getClassName))
                .contains(type.getName()));
  }

  private static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(assertion);
  }
}
