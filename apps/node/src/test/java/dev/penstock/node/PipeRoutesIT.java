package dev.penstock.node;

import static dev.penstock.node.Requests.get;
import static dev.penstock.node.Requests.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Requests.Reply;
import dev.penstock.node.Shop.Order;
import dev.penstock.testing.TestNodes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every request goes to a node that runs no set, so every answer comes from the other one. */
class PipeRoutesIT {
  private static Node worker;
  private static Node front;

  @BeforeAll
  static void start(@TempDir Path folder) {
    Map<String, String> settings =
        TestNodes.settings(folder.resolve("a"), "apps=shop", "node-id=w");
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
              assertThat(sets.findValuesAsText("id")).containsExactly("w", "w");
              assertThat(sets.findValuesAsText("address")).containsOnly(worker.url().toString());
            });
    JsonNode shop = front.client().get("/api/pipelines").path("items").path(0);
    assertThat(shop.path("takesJobs").asBoolean()).isTrue();
    assertThat(shop.findValuesAsText("kind")).contains("inlet", "keyed");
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
