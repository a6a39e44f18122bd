package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.pipe.testkit.PipelineTester;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  private static final Store.OfValue<String> LAST =
      Store.ofValue("last", TEXT).expiringAfter(ofHours(1));
  private static final Store.OfMap<String> SEEN =
      Store.ofMap("seen", TEXT).expiringAfter(ofHours(2));

  @Test
  void anEntryGoesOnceItHasNotBeenWrittenForTheExpiry() {
    KeyedPipe<String, String> pipe =
        (value, context) -> {
          context.state(LAST).set(value);
          context.state(SEEN).put(value, "yes");
          context.emit(value);
        };
    try (PipelineTester tester =
        tester(flow -> flow.keyed("first", pipe, LAST, SEEN).keyed("second", pipe, LAST, SEEN))) {
      tester.send(IN, "a", "1");
      tester.send(IN, "b", "1");
      tester.advance(ofMinutes(30));
      tester.send(IN, "a", "2");
      tester.restart();

      tester.advance(ofMinutes(30).minusMillis(1));
      assertThat(tester.state("p", LAST, "b")).isPresent();
      tester.advance(ofMillis(1));
      assertThat(tester.state("p", LAST, "b")).isEmpty();
      assertThat(tester.state("p", LAST, "a")).contains("2");

      tester.advance(ofHours(1));
      assertThat(tester.state("p", LAST, "a")).isEmpty();
      assertThat(tester.map("p", SEEN, "a")).containsOnlyKeys("2");
      tester.advance(ofMinutes(30));
      assertThat(tester.map("p", SEEN, "a")).isEmpty();
    }
  }

  @Test
  void deadLettersExpireOnlyWhereThatIsAskedFor() {
    Function<String, String> failing = value -> Fixtures.failing(value, new AtomicBoolean(true));
    Pipeline expiring = Pipeline.named("expiring").expireDeadLettersAfter(ofDays(7));
    Pipeline keeping = Pipeline.named("keeping");
    List.of(expiring, keeping).forEach(p -> p.from("source", IN).map("fail", failing).to(OUT));
    try (PipelineTester tester = PipelineTester.of(expiring, keeping)) {
      tester.send(IN, "old", "!");
      tester.advance(ofDays(3));
      tester.send(IN, "new", "!");
      tester.restart();
      tester.advance(ofDays(4));

      assertThat(tester.deadLetters())
          .extracting(DeadLetter::pipeline, DeadLetter::key)
          .containsExactlyInAnyOrder(
              tuple("keeping", "old"), tuple("keeping", "new"), tuple("expiring", "new"));
    }
  }

  @Test
  void oneRecordWaitsForItsOwnDelayAcrossACrashWhileOtherKeysGoOn() {
    Call<String, String> call =
        (value, context) -> {
          if (value.equals("never") || (value.equals("later") && context.attempt() == 1)) {
            throw new RetryLaterException("The payment is pending", ofMinutes(5));
          }
          return value;
        };
    try (PipelineTester tester =
        tester(flow -> flow.io("call", CallPolicy.orderedByKey(ofSeconds(5)), call))) {
      tester.send(IN, "a", "later");
      tester.send(IN, "a", "behind");
      tester.send(IN, "b", "now");
      IntStream.range(0, 12).forEach(i -> tester.send(IN, "k" + i, "never"));
      tester.restart();
      tester.advance(ofMinutes(5).minusMillis(1));
      assertThat(output(tester)).containsExactly("now");

      tester.advance(ofMillis(1));
      assertThat(output(tester)).containsExactly("later", "behind");
      tester.advance(ofMinutes(40));
      assertThat(tester.deadLetters())
          .hasSize(12)
          .allMatch(letter -> letter.cause().contains("The payment is pending"));
    }
  }
}
