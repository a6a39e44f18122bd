package dev.penstock.node;

import static dev.penstock.node.Requests.get;
import static dev.penstock.node.Requests.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Requests.Reply;
import dev.penstock.node.Shop.Order;
import dev.penstock.pipe.PipeControl;
import dev.penstock.testing.TestNodes;
import io.vertx.core.VertxOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every request goes to a node that runs no set, so every answer comes from the other one. */
class PipeRoutesIT {
  private static final String DELIVER = "/api/pipes/shop.deliver";

  private static Node worker;
  private static Node front;

  @BeforeAll
  static void start(@TempDir Path folder) {
    Map<String, String> settings =
        TestNodes.settings(folder.resolve("a"), "apps=shop,courier", "node-id=w");
    worker = Node.start(settings);
    settings.putAll(
        Map.of("data", folder + "/b", "sets", "none", "http-port", "0", "node-id", "front"));
    front = Node.start(settings);
    soon().until(() -> get(front, "/api/dead-letters").status() == 200);
  }

  @AfterAll
  static void stop() {
    front.close();
    worker.close();
  }

  @Test
  void aJobsResultIsHadByWaitingOrLaterAtItsLocation() {
    Reply waited = submit(new Order("ann", 5), "?wait=1m");
    assertThat(waited.status()).isEqualTo(200);
    assertThat(waited.json().path("status").asText()).isEqualTo("done");
    assertThat(waited.json().path("result").asLong()).isEqualTo(5);

    Reply left = submit(new Order("ann", 2), "");
    assertThat(left.status()).isEqualTo(202);
    assertThat(left.json().path("status").asText()).isEqualTo("running");
    assertThat(get(front, left.header("Location") + "?wait=1m").json().path("result").asLong())
        .isEqualTo(7);
  }

  @Test
  void aRepeatedIdempotencyKeyDoesNotRunTwice() {
    JsonNode first = submit(new Order("bob", 3), "?wait=1m", "Idempotency-Key", "k").json();
    assertThat(submit(new Order("bob", 3), "?wait=1m", "Idempotency-Key", "k").json())
        .isEqualTo(first);
    assertThat(submit(new Order("bob", 1), "?wait=1m").json().path("result").asLong()).isEqualTo(4);
  }

  @Test
  void aStoreIsReadByKeyAndInPagesByPrefix() {
    List<String> customers = List.of("eu/1 é", "eu/2", "eu/3", "us/1");
    customers.forEach(customer -> submit(new Order(customer, 9), "?wait=1m"));

    JsonNode one = front.client().get("/api/stores/shop.totals/" + ApiClient.encode("eu/1 é"));
    assertThat(one.path("value").asLong()).isEqualTo(9);
    List<String> keys = new ArrayList<>();
    front
        .client()
        .forEach(
            "/api/stores/shop.totals?prefix=eu&limit=2", e -> keys.add(e.path("key").asText()));
    assertThat(keys).isEqualTo(customers.subList(0, 3));
    assertThat(front.client().get("/api/stores").findValuesAsText("name")).contains("shop.totals");
  }

  @Test
  void aDeadLetterIsListedAndThenReplayedOrDiscarded() {
    JsonNode failed = submit(new Order("cy", -4), "?wait=1m").json();
    submit(new Order("di", -6), "?wait=1m");
    assertThat(failed.path("status").asText()).isEqualTo("failed");
    assertThat(failed.path("error").asText()).contains("No refunds");
    JsonNode letters = front.client().get("/api/dead-letters?pipe=add").path("items");
    assertThat(letters.findValuesAsText("key")).containsExactly("cy", "di");

    worker.application(Shop.class).takesRefunds = true;
    assertThat(order("replay", Map.of("id", letters.get(0).path("id")))).isEqualTo(1);
    soon().until(() -> front.client().get("/api/dead-letters").path("items").size() == 1);
    assertThat(order("discard", Map.of("all", true))).isEqualTo(1);
    soon().until(() -> front.client().get("/api/dead-letters").path("items").isEmpty());
    assertThat(front.client().get("/api/stores/shop.totals/cy").path("value").asLong())
        .isEqualTo(-4);
    get(front, "/api/stores/shop.totals/di").isProblem(404, "unknown-key", "'di'");
  }

  @Test
  void theRegistryShowsWhoRunsEachSet() {
    soon()
        .untilAsserted(
            () -> {
              JsonNode sets = front.client().get("/api/sets").path("items");
              assertThat(sets).map(set -> set.path("name").asText()).contains("orders", "ledger");
              assertThat(sets.findValuesAsText("id")).containsExactly("w", "w", "w");
              assertThat(sets.findValuesAsText("address")).containsOnly(worker.url().toString());
            });
    JsonNode shop = front.client().get("/api/pipelines").path("items").path(0);
    assertThat(shop.path("takesJobs").asBoolean()).isTrue();
    assertThat(shop.findValuesAsText("kind")).contains("inlet", "keyed");
  }

  @Test
  void aPausedPipeHoldsItsRecordsUntilItIsResumed() {
    assertThat(send(front, "POST", DELIVER + "/pause", "").json().path("paused").asBoolean())
        .isTrue();
    soon().until(() -> get(worker, DELIVER).json().path("paused").asBoolean());
    String job = submit(new Order("eve", 8), "").header("Location");
    soon()
        .untilAsserted(
            () -> {
              JsonNode pipe = get(front, DELIVER).json();
              assertThat(pipe.path("pending").asLong()).isEqualTo(1);
              assertThat(pipe.path("waiting").asText()).contains("Paused");
            });
    assertThat(get(front, job).json().path("status").asText()).isEqualTo("running");

    assertThat(send(front, "POST", DELIVER + "/resume", "").status()).isEqualTo(200);
    assertThat(get(front, job + "?wait=1m").json().path("result").asLong()).isEqualTo(8);
  }

  @Test
  void limitsAreSetOneByOneLiftedAndReset() {
    PipeControl pipe = front.context().pipes().pipe("shop.deliver");
    PipeControl.Settings policy = pipe.settings();

    JsonNode slowed = send(front, "PATCH", DELIVER, "{\"ratePerSecond\":2.5}").json();
    assertThat(slowed.path("ratePerSecond").asDouble()).isEqualTo(2.5);
    assertThat(slowed.path("overridden").asBoolean()).isTrue();
    send(front, "PATCH", DELIVER, "{\"concurrency\":3}");
    assertThat(pipe.settings())
        .isEqualTo(new PipeControl.Settings(false, OptionalDouble.of(2.5), 3, true));
    JsonNode lifted = send(front, "PATCH", DELIVER, "{\"ratePerSecond\":null}").json();
    assertThat(lifted.path("ratePerSecond").isNull()).isTrue();
    assertThat(lifted.path("concurrency").asInt()).isEqualTo(3);

    assertThat(send(front, "DELETE", DELIVER + "/limits", "").status()).isEqualTo(200);
    assertThat(pipe.settings()).isEqualTo(policy);
  }

  @Test
  void aRefusedChangeToAPipeNamesItsCauseAndChangesNothing() {
    get(front, "/api/pipes/add").isProblem(404, "unknown-pipe", "shop.deliver, courier.deliver");
    send(front, "POST", "/api/pipes/deliver/pause", "")
        .isProblem(400, "bad-request", "one of shop.deliver, courier.deliver");
    Map.of(
            "{}", "Give ratePerSecond",
            "{\"concurrency\":2,\"rate\":5}", "Unknown field rate",
            "{\"ratePerSecond\":5,\"concurrency\":0}", "concurrency must be",
            "{\"ratePerSecond\":0,\"concurrency\":2}", "ratePerSecond must be",
            "{\"ratePerSecond\":1e999}", "ratePerSecond must be",
            "{\"ratePerSecond\":\"5\"}", "ratePerSecond must be",
            "{\"concurrency\":1.5}", "concurrency must be",
            "{\"concurrency\":null}", "concurrency must be")
        .forEach(
            (body, cause) ->
                send(front, "PATCH", DELIVER, body).isProblem(400, "bad-request", cause));
    send(front, "PATCH", DELIVER, "{\"rate\":5}")
        .isProblem(400, "bad-request", "Unknown field rate");

    // This change follows any that a refused request might have made.
    JsonNode pipe = send(front, "POST", DELIVER + "/resume", "").json();
    assertThat(pipe.path("overridden").asBoolean()).isFalse();
  }

  @Test
  void slowQueriesOfAViewHoldUpNoOtherQuery() {
    submit(new Order("flo", 1), "?wait=1m");
    Shop shop = worker.application(Shop.class);
    List<CompletableFuture<List<String>>> audits =
        Stream.generate(() -> front.context().pipes().ask(front.application(Shop.class).audit, ""))
            .limit(VertxOptions.DEFAULT_WORKER_POOL_SIZE)
            .toList();
    try {
      soon().until(() -> shop.auditsBegun.get() == audits.size() * 2);
      assertThat(get(front, "/api/stores/shop.totals/flo").json().path("value").asLong())
          .isEqualTo(1);
    } finally {
      shop.auditsEnd.complete("sound");
    }
    assertThat(audits).map(CompletableFuture::join).containsOnly(List.of("sound", "sound"));
  }

  @Test
  void metricsCoverTheJvmThePipesAndRoutesByTheirPattern() {
    get(worker, "/api/stores/shop.totals/nobody");
    assertThat(get(worker, "/metrics").response().body())
        .contains("jvm_memory_used_bytes", "penstock_node_ready 1", "penstock_pipe_records_total")
        .contains("route=\"/api/stores/{store}/{key}\",status=\"404\"")
        .doesNotContain("nobody");
  }

  @Test
  void aBadRequestGetsAProblemThatNamesTheCause() {
    send(front, "POST", "/api/pipelines/x/jobs", "1").isProblem(404, "unknown-pipeline", "shop");
    send(front, "POST", Shop.JOBS, "{\"amount\":").isProblem(400, "bad-request", "line 1");
    send(front, "POST", Shop.JOBS, "").isProblem(400, "bad-request", "needs a JSON body");
    send(front, "POST", Shop.JOBS, "[]").isProblem(400, "bad-request", "Order");
    send(front, "POST", Shop.JOBS, "1".repeat((1 << 20) + 1)).isProblem(413, "too-large", "limit");
    send(front, "POST", Shop.JOBS + "?wait=1h", "{}").isProblem(400, "bad-request", "10m");
    get(front, Shop.JOBS + "/nothing").isProblem(404, "unknown-job", "nothing");
    get(front, "/api/stores/x").isProblem(404, "unknown-store", "'x'");
    get(front, "/api/stores/shop.totals?limit=0").isProblem(400, "bad-request", "limit");
    get(front, "/api/stores/shop.totals?after=!").isProblem(400, "bad-request", "");
    get(front, "/api/dead-letters?since=monday").isProblem(400, "bad-request", "since");
    get(front, "/api/nothing").isProblem(404, "unknown-route", "/api/nothing");
    send(front, "DELETE", "/api/sets", "").isProblem(405, "method-not-allowed", "DELETE");
  }

  @Test
  void noSelectionIsNeverTakenToMeanEveryDeadLetter() {
    String discard = "/api/dead-letters/discard";
    send(front, "POST", discard, "{}").isProblem(400, "bad-request", "Say which");
    send(front, "POST", discard, "{\"ids\":[]}").isProblem(400, "bad-request", "empty");
    send(front, "POST", discard, "{\"pipes\":\"a\"}").isProblem(400, "bad-request", "pipes");
  }

  private static Reply submit(Order order, String query, String... headers) {
    return send(front, "POST", Shop.JOBS + query, Json.write(order), headers);
  }

  private static long order(String action, Map<String, Object> selection) {
    return front
        .client()
        .send("POST", "/api/dead-letters/" + action, selection)
        .get("count")
        .asLong();
  }

  private static ConditionFactory soon() {
    return await().atMost(Duration.ofMinutes(1));
  }
}
