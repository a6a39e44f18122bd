package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.tester;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import dev.penstock.pipe.testkit.Received;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlainPipesTest {
  @Test
  void keysHeadersAndTimestampsPassThroughPipesAndExchanges() {
    try (PipelineTester t =
        tester(
            flow ->
                flow.map("upper", String::toUpperCase)
                    .exchange("next", TEXT, Route.byKey())
                    .filter("all", v -> true))) {
      t.send(IN, "k", "a", Map.of("trace", "7".getBytes(UTF_8)));

      Received<String> record = t.read(OUT).get(0);
      assertThat(record.key()).isEqualTo("k");
      assertThat(record.value()).isEqualTo("A");
      assertThat(record.timestamp()).isEqualTo(t.now());
      assertThat(record.headers()).containsOnlyKeys("trace");
    }
  }

  @Test
  void theTwoWaysOfABranchCanMeetAgain() {
    Pipeline p = Pipeline.named("p");
    Exchange<String> both = Exchange.of("p", "both", TEXT, Route.byKey());
    Flow.Branches<String> ways =
        p.from("source", IN)
            .flatMap("words", v -> List.of(v.split(" ")))
            .branch("long", v -> v.length() > 1);
    ways.matching().map("shout", String::toUpperCase).to(both);
    ways.others().to(both);
    p.read(both).keyBy("by-word", v -> v).to(OUT);
    try (PipelineTester t = PipelineTester.of(p)) {
      t.send(IN, "k", "a bc d");

      assertThat(t.read(OUT)).extracting(Received::key).containsExactly("a", "BC", "d");
    }
  }

  @Test
  void anExchangeMayLeadBackToItsOwnSet() {
    Pipeline p = Pipeline.named("p");
    Exchange<String> loop = Exchange.of("p", "loop", TEXT, Route.byKey());
    Flow.Branches<String> ways = p.readShared(loop).branch("short", v -> v.length() < 4);
    ways.matching().map("grow", v -> v + "+").to(loop);
    ways.others().to(OUT);
    try (PipelineTester t = PipelineTester.of(p)) {
      t.send(loop, "k", "a");

      assertThat(output(t)).containsExactly("a+++");
    }
  }

  @Test
  void aStreamCanBeTakenOutOfAFlowAndBroughtBack() {
    try (PipelineTester t =
        tester(
            flow ->
                flow.viaStream(
                    "back",
                    TEXT,
                    (stream, builder) -> stream.mapValues((key, v) -> key + "=" + v)))) {
      t.send(IN, "k", "a");

      assertThat(output(t)).containsExactly("k=a");
    }
  }

  @Test
  void aUsersHeadersCannotPassForTheLibrarysOwn() {
    try (PipelineTester t =
        tester(flow -> flow.exchange("next", TEXT, Route.byKey()).map("same", v -> v))) {
      t.send(
          IN,
          "k",
          "a",
          Map.of("penstock.lineage", new byte[] {1}, "penstock.control", "job".getBytes(UTF_8)));

      assertThat(output(t)).containsExactly("a");
    }
  }
}
