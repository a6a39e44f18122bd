package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.output;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import dev.penstock.pipe.testkit.Received;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A callee that is down makes no dead letters, and a bad record still does. */
class OutagesTest {
  private static final CallPolicy<String> DEFAULT = CallPolicy.orderedByKey(ofSeconds(10));

  private final AtomicBoolean down = new AtomicBoolean(true);
  private final List<String> called = new ArrayList<>();
  private Exception outage = new IOException("HTTP 503");

  private final Call<String, String> callee =
      (value, context) -> {
        called.add(value);
        if (value.startsWith("!")) {
          throw new IOException("bad record");
        }
        if (down.get() && !value.startsWith("healthy")) {
          throw outage;
        }
        return value;
      };

  @Test
  void recordsWaitOutAnOutageAndThenKeepTheirOrder() {
    try (Warnings warnings = new Warnings();
        PipelineTester t = calling(DEFAULT, callee)) {
      IntStream.range(0, 400).forEach(i -> t.send(IN, "k" + i % 50, String.valueOf(i)));
      t.advance(ofMinutes(30));

      assertThat(t.deadLetters()).isEmpty();
      assertThat(called).as("one probe at a time in each partition").hasSizeLessThan(250);
      assertThat(warnings.containing("p.call: Paused"))
          .singleElement()
          .asString()
          .contains("HTTP 503");

      down.set(false);
      t.advance(ofSeconds(62));
      List<Received<String>> results = t.read(OUT);
      assertThat(results).hasSize(400);
      assertThat(
              results.stream()
                  .filter(result -> result.key().equals("k7"))
                  .map(result -> Integer.valueOf(result.value()))
                  .toList())
          .hasSize(8)
          .isSorted();
    }
  }

  @Test
  void tenRecordsMakeAnOutageWhateverPartitionsTheyAreIn() {
    try (PipelineTester t = calling(DEFAULT, callee)) {
      send(t, "v", 10);
      t.advance(ofHours(1));

      assertThat(t.deadLetters()).isEmpty();
    }
  }

  @Test
  void oneRecordThatCannotConnectWaitsAndItsAttemptsAreNotCounted() {
    outage = new IOException(new ConnectException("refused"));
    try (PipelineTester t =
        calling(DEFAULT, (value, call) -> callee.call(value, call) + " at " + call.attempt())) {
      t.send(IN, "k", "v");
      t.advance(ofHours(1));
      down.set(false);
      t.advance(ofMinutes(1));

      assertThat(output(t)).containsExactly("v at 2");
    }
  }

  @Test
  void aRecordThatCannotConnectWhileOthersCanBecomesADeadLetter() {
    outage = new ConnectException("refused");
    try (PipelineTester t = calling(DEFAULT, callee)) {
      t.send(IN, "lost", "v");
      for (int i = 0; i < 300; i++) {
        t.send(IN, "k" + i, "healthy");
        t.advance(ofSeconds(1));
      }

      assertThat(output(t)).hasSize(300);
      assertThat(t.deadLetters()).extracting(DeadLetter::key).containsExactly("lost");
    }
  }

  @Test
  void badRecordsAmongGoodOnesBecomeDeadLettersHoweverManyAreLeftAtTheEnd() {
    down.set(false);
    try (PipelineTester t = calling(DEFAULT, callee)) {
      IntStream.range(0, 200).forEach(i -> t.send(IN, "k" + i, i % 5 == 0 ? "!" : "v"));
      t.advance(ofMinutes(5));

      assertThat(output(t)).hasSize(160);
      assertThat(t.deadLetters()).hasSize(40).allMatch(letter -> letter.attempts() == 10);
    }
  }

  @Test
  void aGoodRecordBehindARunOfBadOnesIsTriedWithinSeconds() {
    down.set(false);
    try (PipelineTester t = calling(DEFAULT, callee)) {
      send(t, "!", 500);
      t.advance(ofMinutes(1));
      t.send(IN, "good", "v");
      t.advance(ofSeconds(6));

      assertThat(output(t)).containsExactly("v");
    }
  }

  @Test
  void badRecordsThatWereTakenForAnOutageBecomeDeadLettersOnceAnyOtherSucceeds() {
    down.set(false);
    try (PipelineTester t = calling(DEFAULT, callee)) {
      send(t, "!", 12);
      send(t, "behind a bad one", 12);
      t.advance(ofMinutes(10));
      t.send(IN, "good", "v");
      t.advance(ofMinutes(5));

      assertThat(t.deadLetters()).hasSize(12);
      assertThat(output(t)).hasSize(13);
    }
  }

  @Test
  void aCalleeThatComesBackBrieflyAndFailsAgainCostsNoRecord() {
    AtomicInteger successesLeft = new AtomicInteger();
    Call<String, String> flapping =
        (value, call) -> successesLeft.getAndDecrement() > 0 ? value : callee.call(value, call);
    try (PipelineTester t = calling(DEFAULT, flapping)) {
      send(t, "v", 40);
      for (int round = 0; round < 4; round++) {
        t.advance(ofMinutes(20));
        successesLeft.set(2);
      }
      t.advance(ofMinutes(20));

      assertThat(output(t)).hasSize(8);
      assertThat(t.deadLetters()).isEmpty();
    }
  }

  @Test
  void onlyTheThrottleKeyThatIsDownPauses() {
    CallPolicy<String> policy =
        DEFAULT.throttledBy(value -> value.substring(0, 1), key -> new Throttle(4, Duration.ZERO));
    try (PipelineTester t = calling(policy, callee)) {
      send(t, "v", 40);
      for (int i = 0; i < 30; i++) {
        t.advance(ofMinutes(1));
        t.send(IN, "other" + i, "healthy");
        assertThat(output(t)).containsExactly("healthy");
      }

      assertThat(t.deadLetters()).isEmpty();
    }
  }

  @Test
  void afterADayAttemptsCountAgain() {
    try (Warnings warnings = new Warnings();
        PipelineTester t = calling(DEFAULT, callee)) {
      send(t, "v", 20);
      t.advance(ofHours(23));
      assertThat(t.deadLetters()).isEmpty();

      t.advance(ofHours(2));
      assertThat(t.deadLetters()).hasSize(20);
      assertThat(warnings.containing("attempts count again")).hasSize(1);
    }
  }

  @Test
  void aPolicyThatSetsItsAttemptsCountsThemUnlessItOptsIn() {
    try (PipelineTester counting = calling(DEFAULT.attempts(3), callee);
        PipelineTester waiting = calling(DEFAULT.attempts(3).pauseOnOutage(ofHours(2)), callee)) {
      for (PipelineTester t : List.of(counting, waiting)) {
        send(t, "v", 20);
        t.advance(ofHours(1));
      }

      assertThat(counting.deadLetters()).hasSize(20);
      assertThat(waiting.deadLetters()).isEmpty();
    }
  }

  @Test
  void aCallThatCanRecoverDoesSoInAnOutage() {
    Call<String, String> recovering =
        new Call<>() {
          @Override
          public String call(String value, CallContext context) throws Exception {
            return callee.call(value, context);
          }

          @Override
          public Optional<String> recover(String value, Throwable cause) {
            return Optional.of("fallback");
          }
        };
    try (PipelineTester t = calling(DEFAULT, recovering)) {
      send(t, "v", 20);
      t.advance(ofMinutes(5));

      assertThat(output(t)).hasSize(20).containsOnly("fallback");
    }
  }

  private static void send(PipelineTester t, String value, int count) {
    IntStream.range(0, count).forEach(i -> t.send(IN, "k" + i, value));
  }

  private static PipelineTester calling(CallPolicy<String> policy, Call<String, String> call) {
    Pipeline p = Pipeline.named("p");
    p.from("source", IN).io("call", policy, call).to(OUT);
    return PipelineTester.withPartitions(4, p);
  }
}
