package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A new version of a pipeline either carries on with what the last one stored, or is refused. */
class RenamesIT {
  private static final Store.OfValue<String> SEEN = Store.ofValue("seen", TEXT);
  private static final Store.OfValue<String> KNOWN = Store.ofValue("known", TEXT);

  private final Kafka kafka = new Kafka();
  private final Topic<String> in = Topic.existing(kafka.topic("in", 2), TEXT);
  private final Topic<String> out = Topic.existing(kafka.topic("out", 1), TEXT);

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void aRenamedSourceIsRefusedUnlessItSaysWhereToGoOn() {
    Kafka.Reader results = kafka.read(out.toString());
    kafka.write(in.toString(), "k", "first");
    try (PipeHost host =
        kafka.start(kafka.options(), Fixtures.pipeline(p -> p.from("orders", in).to(out)))) {
      results.atLeast(1);
    }
    kafka.write(in.toString(), "k", "second");

    assertRefused(
        p -> p.from("purchases", in).to(out), "set 'orders'", "formerly(\"orders\")", "startingAt");
    try (PipeHost host =
        kafka.start(
            kafka.options(),
            Fixtures.pipeline(p -> p.from("purchases", in).formerly("orders").to(out)))) {
      assertThat(results.values(2)).containsExactly("first", "second");
    }
    kafka.start(
        kafka.options(),
        Fixtures.pipeline(p -> p.from("sales", in.startingAt(StartPosition.latest())).to(out)));
    kafka.write(in.toString(), "k", "third");
    assertThat(results.values(3)).containsExactly("first", "second", "third");
  }

  @Test
  void timersStoresCallsAndMergesAreRefusedOrCarried() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    Instant due = Instant.now().plus(ofDays(1));
    Function<Map<String, String>, Consumer<Pipeline>> version =
        names ->
            p -> {
              Store.OfValue<String> store = names.containsKey("seen") ? KNOWN : SEEN;
              Flow<String> source =
                  carried(
                      names,
                      "work",
                      name -> p.from("source", in).exchange(name, TEXT, Route.byKey()));
              Flow<String> timers =
                  carried(names, "remind", name -> source.keyed(name, reminder(store, due), store));
              (names.containsKey("carry") ? timers.formerly(store, "seen") : timers).to(out);
              carried(
                      names,
                      "call",
                      name ->
                          source.ioAsync(
                              name, CallPolicy.unordered(ofHours(1)), (v, call) -> answer.copy()))
                  .to(out);
              carried(
                      names,
                      "pair",
                      name ->
                          source.merge(
                              name,
                              Merge.reducing("", String::concat)
                                  .whenCount(v -> 2)
                                  .orAfter(ofDays(1))))
                  .to(out);
            };
    try (PipeHost host = kafka.start(kafka.options(), Fixtures.pipeline(version.apply(Map.of())))) {
      IntStream.range(0, 8).forEach(i -> kafka.write(in.toString(), "k" + i, "a"));
      Kafka.awaitEntries(host, "p.remind.timers", 8);
    }

    assertRefused(
        version.apply(Map.of("remind", "nudge")),
        "pipe 'remind'",
        "8 records wait as timers",
        "formerly(\"remind\")");
    assertRefused(
        version.apply(Map.of("call", "price")), "pipe 'call'", "8 records wait as pending calls");
    assertRefused(
        version.apply(Map.of("pair", "both")), "pipe 'pair'", "8 records wait as open merges");
    assertRefused(
        version.apply(Map.of("seen", "")),
        "store 'seen'",
        "8 entries",
        "formerly(store, \"seen\")");
    assertRefused(version.apply(Map.of("work", "jobs")), "set 'work'", "formerly(\"work\")");

    answer.complete("answered");
    Map<String, String> all =
        Map.of(
            "work", "jobs", "remind", "nudge", "call", "price", "pair", "both", "seen", "", "carry",
            "");
    PipeHost host = kafka.start(kafka.options(), Fixtures.pipeline(version.apply(all)));
    assertThat(host.space().get("p", KNOWN, "k3").join()).contains("a");
    Kafka.awaitEntries(host, "p.nudge.timers", 8);
    kafka.write(in.toString(), "k3", "now");
    assertThat(kafka.read(out.toString()).values(11))
        .containsOnly("answered", "anow", "reminded of now")
        .hasSize(11);
  }

  @Test
  void anEmptyPipeCannotGoWhileAnotherInstanceCouldStillFillIt() {
    Instant due = Instant.now().plus(ofDays(1));
    PipeHost old =
        kafka.start(
            kafka.options().instanceId("old"),
            Fixtures.pipeline(
                p -> p.from("source", in).keyed("remind", reminder(SEEN, due), SEEN)));
    Consumer<Pipeline> renamed =
        p -> p.from("source", in).keyed("nudge", reminder(SEEN, due), SEEN);

    assertRefused(renamed, "pipe 'remind'", "the instance 'old' still runs it");

    kafka.write(in.toString(), "k", "a");
    Kafka.awaitEntries(old, "p.remind.timers", 1);
    old.close();
    assertRefused(renamed, "1 record waits as timers", "abandon(\"remind\")");
    PipeHost next =
        kafka.start(kafka.options(), Fixtures.pipeline(renamed.andThen(p -> p.abandon("remind"))));
    assertThat(next.space().get("p", SEEN, "k").join()).contains("a");
  }

  /**
   * Adds a pipe under its name in this version, with {@code formerly} if the version carries state.
   */
  private static Flow<String> carried(
      Map<String, String> names, String first, Function<String, Flow<String>> pipe) {
    Flow<String> flow = pipe.apply(names.getOrDefault(first, first));
    return names.containsKey("carry") ? flow.formerly(first) : flow;
  }

  /** Stores each value and sets a timer. The value "now" moves the key's timer to the present. */
  private static KeyedPipe<String, String> reminder(Store.OfValue<String> store, Instant due) {
    return new KeyedPipe<>() {
      @Override
      public void onRecord(String value, KeyedContext<String> context) {
        context.state(store).set(value);
        context.setTimer("due", value.equals("now") ? context.now() : due);
      }

      @Override
      public void onTimer(String timer, KeyedContext<String> context) {
        context.emit("reminded of " + context.state(store).get().orElseThrow());
      }
    };
  }

  private void assertRefused(Consumer<Pipeline> pipes, String... words) {
    assertThatThrownBy(() -> kafka.start(kafka.options(), Fixtures.pipeline(pipes)))
        .isInstanceOf(PipelineException.class)
        .hasMessageContainingAll(words);
  }
}
