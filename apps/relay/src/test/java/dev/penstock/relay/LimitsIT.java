package dev.penstock.relay;

import static dev.penstock.relay.RespClient.array;
import static dev.penstock.relay.TestRelay.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.penstock.node.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class LimitsIT {
  private static final int LARGEST = 512 << 10;

  private final TestRelay relay = TestRelay.open();
  private final String name = TestRelay.newName();

  @Test
  void aMessageOrANameThatIsTooLongIsRefusedAndTheConnectionGoesOn() {
    try (RespClient redis = relay.redis()) {
      redis.send("PUBLISH", name, "x".repeat(LARGEST));
      redis.send("PUBLISH", name, "x".repeat(LARGEST + 1));
      redis.send("PUBLISH", "n".repeat(257), "1");
      redis.send("LLEN", name);
      assertThat(redis.read()).isEqualTo(":0\r\n");
      assertThat(redis.read()).startsWith("-ERR").contains("at most 524288 bytes");
      assertThat(redis.read()).startsWith("-ERR").contains("at most 256 bytes");
      assertThat(redis.read()).isEqualTo(":1\r\n");
    }
    assertKind("too-large", () -> relay.publish(name, "x".repeat(LARGEST)));
    assertKind("name-too-long", () -> relay.publish("n".repeat(257), 1));
  }

  @Test
  void subscriptionsOverTheLimitAreRefused() throws InterruptedException {
    TestRelay limited = TestRelay.guarded();
    assertKind(
        "too-many-subscriptions", () -> limited.events("channel=a&channel=b&channel=c&pattern=d"));
    try (RespClient redis = limited.redis();
        Frames frames = new Frames(limited, "access_token=" + TestRelay.ADMIN_TOKEN)) {
      redis.call("SUBSCRIBE", name);
      assertThat(redis.call("PSUBSCRIBE", "a", "b", "c")).contains("at most 3 channels");
      frames.send("{'type':'subscribe','channels':['a','b','c','d']}");
      assertThat(frames.next("error").at("/problem/type").asText())
          .endsWith("too-many-subscriptions");
    }
  }

  @Test
  void connectionsOverTheLimitAreRefusedUntilOneCloses() throws Exception {
    try (TestRelay small = TestRelay.start(TestRelay.bare("max-connections=1"))) {
      try (Events only = small.events("channel=a");
          RespClient redis = small.redis();
          Frames frames = new Frames(small, "")) {
        assertThat(only.history()).isEmpty();
        assertThat(redis.readToEnd()).isEqualTo("-ERR max number of clients reached\r\n");
        assertThat(frames.next("closed").path("status").asInt()).isEqualTo(1013);
        assertKind("too-many-connections", () -> small.events("channel=a"));
      }
      eventually().ignoreExceptions().untilAsserted(() -> small.events("channel=a").close());
    }
  }

  @Test
  void aSubscriberThatStopsReadingIsCutOffAndItsMemoryFreed() throws IOException {
    MeterRegistry meters = relay.node().context().meters();
    String message = "x".repeat(LARGEST);
    try (RespClient stalled = relay.redis();
        RespClient page = new RespClient(relay.url().getPort());
        RespClient healthy = relay.redis()) {
      stalled.call("SUBSCRIBE", name);
      healthy.call("SUBSCRIBE", name);
      page.write("GET /events?channel=" + name + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
      assertThat(page.line()).contains("200");
      for (int round = 0; round < 12; round++) {
        relay.publishTexts(name, Collections.nCopies(4, message));
        for (int i = 0; i < 4; i++) {
          assertThat(healthy.read()).isEqualTo(array("message", name, message));
        }
      }
      assertThat(relay.publish(name, 1).path("receivers").asInt()).isEqualTo(1);
      assertThat(stalled.readToEnd().length()).isLessThan(48 * LARGEST);
      assertThat(page.readToEnd().length()).isLessThan(48 * LARGEST);
      assertThat(meters.counter("penstock.relay.cutoffs", "protocol", "sse").count()).isPositive();
      eventually().until(() -> meters.get("penstock.relay.buffered.bytes").gauge().value() == 0);
    }
  }

  private static void assertKind(String kind, Runnable call) {
    assertThatExceptionOfType(Problem.class)
        .isThrownBy(call::run)
        .extracting(Problem::kind)
        .isEqualTo(kind);
  }
}
