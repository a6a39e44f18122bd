package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.TEXT;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MistakesTest {
  private static final CallPolicy<String> POLICY = CallPolicy.unordered(ofSeconds(1));
  private static final Merge<String, String> JOIN =
      Merge.reducing("", String::concat).whenComplete().orAfter(ofSeconds(1));

  private final Pipeline p = Pipeline.named("p");
  private final Flow<String> source = p.from("source", IN);
  private final Exchange<String> exchange = Exchange.of("p", "next", TEXT, Route.byKey());

  @Test
  void aDuplicateName() {
    refused(
        () -> source.map("step", v -> v).map("step", v -> v), "'step' is the name of two pipes");
  }

  @Test
  void aMissingSerde() {
    refused(
        () -> source.map("step", v -> v).io("call", POLICY, (v, call) -> v),
        "'call' stores its input, but has no serde");
  }

  @Test
  void anExchangeThatNothingReads() {
    refused(() -> source.to(exchange), "'next' is a dangling exchange");
  }

  @Test
  void anExchangeThatNothingFeeds() {
    source.to(OUT);
    refused(() -> p.read(exchange).to(OUT), "nothing sends to it");
  }

  @Test
  void aMergeOfPartsThatAreSpreadOverPartitions() {
    refused(
        () ->
            source
                .split("parts", Stream::of)
                .exchange("next", TEXT, Route.evenly())
                .merge("join", JOIN),
        "'join' merges parts that are spread");
  }

  @Test
  void aMergeThatWaitsForNoSplit() {
    refused(() -> source.merge("join", JOIN), "'join' waits for a split");
  }

  @Test
  void aStoreInTwoSets() {
    Store<String> store = Store.ofValue("notes", TEXT);
    refused(
        () ->
            source
                .<String>keyed("one", (v, c) -> {}, store)
                .exchange("next", TEXT, Route.byKey())
                .keyed("two", (v, c) -> {}, store),
        "'two' uses store 'notes', which is in another set");
  }

  private void refused(Runnable mistake, String message) {
    assertThatThrownBy(
            () -> {
              mistake.run();
              p.build();
            })
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(message);
  }
}
