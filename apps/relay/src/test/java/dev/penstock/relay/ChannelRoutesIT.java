package dev.penstock.relay;

import static dev.penstock.relay.TestRelay.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Problem;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChannelRoutesIT {
  private final TestRelay relay = TestRelay.open();
  private final String name = TestRelay.newName();

  @Test
  void historyIsTheLastNOldestFirstAndEmptyForAnUnknownChannel() {
    assertThat(relay.storedSeqs(name)).isEmpty();
    relay.publishNumbers(name, 1, 150);
    assertThat(relay.storedSeqs(name)).isEqualTo(range(51, 150));
    assertThat(relay.api().get("/api/channels/" + name + "?last=2").findValuesAsText("data"))
        .containsExactly("149", "150");
  }

  @Test
  void aHistoryLargerThanASubscribersBufferIsServedWhole() {
    relay.publishTexts(name, Collections.nCopies(24, "x".repeat(512 << 10)));
    assertThat(relay.storedSeqs(name)).isEqualTo(range(1, 24));
  }

  @Test
  void channelsAreListedByNameInPages() {
    Stream.of("/b", " é", "%c", "/b").forEach(end -> relay.publish(name + end, 1));
    List<String> listed = new ArrayList<>();
    relay
        .api()
        .forEach(
            "/api/channels?limit=2&pattern=" + name + "*",
            channel -> listed.add(channel.path("name").asText() + channel.path("seq")));
    assertThat(listed).containsExactly(name + " é1", name + "%c1", name + "/b2");
  }

  @Test
  void aRepeatedIdempotencyKeyPublishesOnceWhicheverRelayGetsIt() {
    JsonNode first = relay.api().json(post(relay, "1").header("Idempotency-Key", "k").build());
    TestRelay other = TestRelay.guarded();
    JsonNode again = other.api().json(post(other, "1").header("Idempotency-Key", "k").build());

    assertThat(again).isEqualTo(first);
    assertRefused(post(relay, "2").header("Idempotency-Key", "k"), 422, "idempotency-key-reused");
    assertThat(relay.storedSeqs(name)).containsExactly(1L);
  }

  @Test
  void aBodyIsJsonUnlessItSaysOtherwise() {
    relay.api().json(post(relay, "\uFEFF{\r\n\"a\": 1.10}\r\n").build());
    relay.api().json(post(relay, "{").header("Content-Type", "application/octet-stream").build());
    Stream.of("{", "", "1 2").forEach(body -> assertRefused(post(relay, body), 400, "bad-request"));

    assertThat(relay.api().get("/api/channels/" + name).findValues("data"))
        .map(JsonNode::toString)
        .containsExactly("{\"a\":1.10}", "\"{\"");
  }

  @Test
  void reservedChannelsRefuseClients() {
    for (String reserved : List.of("penstock.x", "alerts.fire")) {
      assertThatExceptionOfType(Problem.class)
          .isThrownBy(() -> relay.publish(reserved, 1))
          .matches(problem -> problem.status() == 403 && problem.kind().equals("reserved-channel"));
      try (RespClient redis = relay.redis()) {
        assertThat(redis.call("PUBLISH", reserved, "1")).startsWith("-NOPERM").contains("reserved");
      }
    }
  }

  @Test
  void trafficShowsInTheMetrics() throws Exception {
    try (Events events = relay.events("channel=" + name)) {
      relay.publish(name, 1);
      events.next();
      byte[] page = relay.api().open(relay.api().request("/metrics").build()).readAllBytes();
      assertThat(page)
          .asString(UTF_8)
          .containsPattern("penstock_relay_connections\\{protocol=\"sse\"} [1-9]")
          .containsPattern("penstock_relay_deliveries_total\\{protocol=\"sse\"} [1-9]")
          .containsPattern("penstock_relay_publishes_total\\{outcome=\"ok\"} [1-9]")
          .containsPattern("penstock_relay_latency_seconds_count\\{topic=\"channels\"} [1-9]");
    }
  }

  private HttpRequest.Builder post(TestRelay to, String body) {
    return to.api().request("/api/channels/" + name).POST(BodyPublishers.ofString(body));
  }

  private void assertRefused(HttpRequest.Builder request, int status, String kind) {
    assertThatExceptionOfType(Problem.class)
        .isThrownBy(() -> relay.api().json(request.build()))
        .matches(problem -> problem.status() == status && problem.kind().equals(kind));
  }
}
