package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Json;
import dev.penstock.node.Node;
import dev.penstock.testing.Ports;
import dev.penstock.testing.Ran;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static Node node;

  @BeforeAll
  static void start(@TempDir Path folder) {
    node = Node.start(TestNodes.settings(folder, "apps=factorial", "admin-token=t", "node-id=one"));
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void submitPrintsTheExactResultAndNothingElse() {
    Ran ran = ask("submit", "factorial-sum", "1000");
    assertThat(ran.result()).isEqualTo(Factorials.sumTo(1000) + System.lineSeparator());
    assertThat(ran.err()).isEmpty();
  }

  @Test
  void aJobLeftRunningIsFoundAgainByItsKeyAndInTheStores() throws IOException {
    String id =
        ask("submit", "factorial-sum", "4", "--no-wait", "--idempotency-key=k").result().strip();
    JsonNode job =
        Json.mapper()
            .readTree(
                ask("submit", "factorial-sum", "4", "--json", "--idempotency-key=k").result());
    assertThat(job.path("id").asText()).isEqualTo(id);
    assertThat(job.path("result").asText()).isEqualTo("33");

    String store = "";
    for (JsonNode each : node.client().get("/api/stores").path("items")) {
      store = each.path("kind").asText().equals("jobs") ? each.path("name").asText() : store;
    }
    assertThat(ask("stores").result()).startsWith("STORE").contains(store);
    // A job's result is announced before the inlet has stored it.
    String[] read = {"stores", store, id};
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(ask(read).out()).containsIgnoringCase("done"));
    assertThat(ask("stores", store, "--prefix", id).result()).hasLineCount(2).contains(id);
  }

  @Test
  void aFailedJobExitsWithOneAndLeavesALetterToDiscard() {
    Ran failed = ask("submit", "factorial-sum", "-5");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).hasLineCount(1).contains("failed", "not -5");
    assertThat(ask("dead-letters", "--since=1h").result()).hasLineCount(2).contains("terms");
    assertThat(ask("dead-letters", "--until=1h", "--json").result()).isEmpty();

    assertThat(ask("dead-letters", "discard").status()).isEqualTo(2);
    assertThat(ask("dead-letters", "discard", "--pipe=terms").result()).contains("Discarded 1 ");
    await().atMost(PATIENCE).until(() -> ask("dead-letters").err().contains("No dead letters"));
  }

  @Test
  void statusShowsEachSetWithItsNode() {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(ask("status").result())
                    .contains("Node one", "is ready")
                    .containsPattern("factorial-sum.compute +one +running +0,1 "));
  }

  @Test
  void aPipeIsPausedAndLimitedAndStatusSaysSoUntilThatIsUndone() {
    assertThat(ask("pipes", "pause", "factorial").result()).contains("factorial is paused");
    assertThat(ask("status").result()).contains("factorial-sum.factorial is paused");
    ask("pipes", "limit", "factorial", "--rate=20", "--concurrency=3").result();
    assertThat(ask("pipes").result()).containsPattern("factorial +paused +20 +3 +operator");

    ask("pipes", "resume", "factorial").result();
    assertThat(ask("status").result()).contains("a rate of 20/s and a concurrency of 3");
    assertThat(ask("pipes", "limit", "factorial", "--rate=none", "--json").result())
        .contains("\"ratePerSecond\":null,\"concurrency\":3");
    assertThat(ask("pipes", "reset", "factorial").result()).contains("Its policy sets");
    assertThat(ask("status").result()).doesNotContain("concurrency");

    ask("pipes", "pause", "nope").failedInOneLine(1, "factorial-sum.factorial");
    ask("pipes", "pause").failedInOneLine(2, "which pipe");
    ask("pipes", "pause", "factorial", "--rate=1").failedInOneLine(2, "pipes limit");
    ask("pipes", "limit", "factorial").failedInOneLine(2, "--rate");
    ask("pipes", "limit", "factorial", "--rate=0").failedInOneLine(2, "above zero");
  }

  @Test
  void aMistakeIsOneLineThatNamesTheFix() {
    assertThat(ask("submit", "factorial-sum", "ten").status()).isEqualTo(2);
    assertThat(ask("submit", "nope", "1").err()).hasLineCount(1).contains("factorial-sum");
    assertThat(ask("stores", "nope").err()).hasLineCount(1).contains("penstock stores");
    assertThat(Ran.penstock("status", "--server=" + node.url(), "--token=wrong").err())
        .hasLineCount(1)
        .contains("admin token");
    assertThat(Ran.penstock("status", "--server=127.0.0.1:" + Ports.free()).err())
        .hasLineCount(1)
        .contains("No node answers");
  }

  private static Ran ask(String... arguments) {
    Stream<String> where = Stream.of("--server=" + node.url(), "--token=t");
    return Ran.penstock(Stream.concat(Stream.of(arguments), where).toArray(String[]::new));
  }
}
