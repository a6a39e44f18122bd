package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.failing;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.stored;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;

/** Work that does not come from the input is bounded too. */
class BoundsTest {
  private static final CallPolicy<String> TEN_PENDING =
      CallPolicy.<String>unordered(ofDays(1)).maxPending(10, 1 << 20);

  private final CompletableFuture<Void> answers = new CompletableFuture<>();
  private final AtomicBoolean broken = new AtomicBoolean(true);

  @Test
  void timersWaitWhileTheCallPipeAfterThemIsFull() {
    KeyedPipe<String, String> later =
        new KeyedPipe<>() {
          @Override
          public void onRecord(String value, KeyedContext<String> context) {
            context.setTimer("due", context.now().plusSeconds(1));
          }

          @Override
          public void onTimer(String timer, KeyedContext<String> context) {
            context.emit(context.key());
          }
        };
    assertBounded(flow -> flow.keyed("later", later), t -> t.advance(ofMinutes(1)));
  }

  @Test
  void mergeDeadlinesWaitWhileTheCallPipeAfterThemIsFull() {
    assertBounded(
        flow ->
            flow.merge(
                "pair", Merge.reducing("", String::concat).whenCount(v -> 2).orAfter(ofSeconds(1))),
        t -> t.advance(ofMinutes(1)));
  }

  @Test
  void replaysWaitWhileACallPipeIsFull() {
    assertBounded(
        flow -> flow.map("check", value -> failing("!" + value, broken)),
        t -> {
          broken.set(false);
          assertThat(t.replay(DeadLetters.Selection.all())).isEqualTo(100);
        });
  }

  @Test
  void aLargeSplitWhosePartsAllFailIsStoredOnceUntilItsLastLetterGoes() {
    String input = "!part ".repeat(300).strip();
    try (PipelineTester t =
        tester(
            flow ->
                flow.<String>split("words", text -> Stream.of(text.split(" ")))
                    .map("check", word -> failing(word, broken)))) {
      t.send(IN, "k", input);
      t.replay(DeadLetters.Selection.all());

      assertThat(t.read(Topic.existing("test.dead-letters", Serdes.ByteArray())))
          .hasSize(600)
          .allSatisfy(copy -> assertThat(copy.value()).asString().doesNotContain(input));
      assertThat(stored(t, "words.failed-inputs"))
          .extracting(entry -> entry.value().asText())
          .containsExactly(input);
      assertThat(t.deadLetters())
          .extracting(letter -> letter.payload().path("part").asInt())
          .hasSize(300)
          .doesNotHaveDuplicates();

      t.discard(DeadLetters.Selection.ofId(t.deadLetters().get(0).id()));
      broken.set(false);
      t.replay(DeadLetters.Selection.all());
      assertThat(output(t)).hasSize(299).containsOnly("!part");
      assertThat(stored(t, "words.failed-inputs")).isEmpty();
    }
  }

  /** Sends 100 records into {@code holding}, and has {@code release} make them all due at once. */
  private void assertBounded(
      UnaryOperator<Flow<String>> holding, Consumer<PipelineTester> release) {
    try (PipelineTester t =
        tester(
            flow ->
                holding
                    .apply(flow)
                    .storedAs(TEXT)
                    .ioAsync(
                        "call", TEN_PENDING, (value, call) -> answers.thenApply(up -> value)))) {
      IntStream.range(0, 100).forEach(i -> t.send(IN, "k" + i, "v"));
      release.accept(t);
      assertThat(stored(t, "call.pending")).hasSize(10);

      t.restart();
      answers.complete(null);
      t.settle();
      assertThat(output(t)).hasSize(100);
    }
  }
}
