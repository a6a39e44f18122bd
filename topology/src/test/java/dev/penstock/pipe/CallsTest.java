package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.stored;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.pipe.testkit.PipelineTester;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallsTest {
  private static final CallPolicy<String> ORDERED = CallPolicy.orderedByKey(ofSeconds(10));

  private record Made(String value, CallContext context, CompletableFuture<String> answer) {}

  private final List<Made> calls = new ArrayList<>();

  @Test
  void aRetryHoldsBackItsOwnKeyAndNoOther() {
    try (PipelineTester t = calling(ORDERED)) {
      t.send(IN, "a", "a1");
      t.send(IN, "a", "a2");
      fail(t, 0);
      t.send(IN, "b", "b1");
      answer(t, 1);
      t.advance(ofMillis(200));
      answer(t, 2);
      answer(t, 3);

      assertThat(started()).containsExactly("a1", "b1", "a1", "a2");
      assertThat(output(t)).containsExactly("b1", "a1", "a2");
      assertThat(stored(t, "call.pending")).isEmpty();
    }
  }

  @Test
  void backOffDoublesUpToItsLimitAndTheLastFailureIsADeadLetter() {
    List<Instant> times = new ArrayList<>();
    AtomicReference<PipelineTester> tester = new AtomicReference<>();
    Call<String, String> down =
        (value, call) -> {
          times.add(tester.get().now());
          throw new IOException("refused");
        };
    try (PipelineTester t =
        tester(
            flow ->
                flow.io("call", ORDERED.attempts(5).backoff(ofSeconds(1), ofSeconds(4)), down))) {
      tester.set(t);
      t.send(IN, "k", "v");
      t.advance(ofHours(1));

      long[] longest = {1000, 2000, 4000, 4000};
      assertThat(times).hasSize(5);
      for (int i = 0; i < longest.length; i++) {
        assertThat(Duration.between(times.get(i), times.get(i + 1)).toMillis())
            .isBetween(longest[i] / 2, longest[i]);
      }
      assertThat(t.deadLetters())
          .extracting(DeadLetter::pipe, DeadLetter::key, DeadLetter::cause, DeadLetter::attempts)
          .containsExactly(tuple("call", "k", "IOException: refused", 5));
    }
  }

  @Test
  void aCallThatTimesOutIsCancelledAndRetried() {
    try (PipelineTester t = calling(ORDERED)) {
      t.send(IN, "k", "v");
      t.advance(ofSeconds(11));

      assertThat(calls.get(0).answer()).isCancelled();
      assertThat(calls.get(1).context().attempt()).isEqualTo(2);
    }
  }

  @Test
  void theIdempotencyKeyIsTheRecordsOwnThroughRetriesCrashesAndReplays() {
    try (PipelineTester t = calling(ORDERED.attempts(2))) {
      t.send(IN, "k", "v");
      fail(t, 0);
      t.advance(ofSeconds(1));
      t.restart();
      fail(t, 2);
      t.replay(DeadLetters.Selection.all());
      answer(t, 3);
      t.send(IN, "k", "v");

      List<String> keys = calls.stream().map(call -> call.context().idempotencyKey()).toList();
      assertThat(keys.subList(0, 4)).containsOnly(keys.get(0)).doesNotContain(keys.get(4));
      assertThat(output(t)).containsExactly("v");
    }
  }

  @Test
  void noMoreCallsRunAtOnceThanTheConcurrency() {
    try (PipelineTester t = calling(CallPolicy.<String>unordered(ofSeconds(10)).concurrency(2))) {
      List.of("1", "2", "3", "4").forEach(value -> t.send(IN, "k", value));
      assertThat(started()).containsExactly("1", "2");

      answer(t, 1);
      assertThat(started()).containsExactly("1", "2", "3");
    }
  }

  @Test
  void callsStartNoFasterThanTheRate() {
    try (PipelineTester t =
        tester(flow -> flow.io("call", ORDERED.ratePerSecond(10), (value, call) -> value))) {
      IntStream.range(0, 100).forEach(i -> t.send(IN, "k" + i, "v"));
      t.advance(ofMillis(4950));

      assertThat(output(t)).hasSize(50);
    }
  }

  @Test
  void throttleKeysAreServedInTurnEachWithinItsLimits() {
    Throttle limits = new Throttle(2, ofSeconds(1));
    try (PipelineTester t =
        calling(
            CallPolicy.<String>unordered(ofHours(1))
                .throttledBy(v -> v.substring(0, 1), key -> limits))) {
      List.of("a1", "a2", "a3", "b1").forEach(value -> t.send(IN, "k", value));
      assertThat(started()).containsExactly("a1", "b1");

      t.advance(ofSeconds(5));
      assertThat(started()).containsExactly("a1", "b1", "a2");

      answer(t, 0);
      assertThat(started()).containsExactly("a1", "b1", "a2", "a3");
    }
  }

  @Test
  void retryAfterPausesItsThrottleKeyThroughACrashAndCostsNoAttempt() {
    Throttle limits = new Throttle(1, Duration.ZERO);
    try (PipelineTester t =
        calling(ORDERED.attempts(1).throttledBy(v -> v.substring(0, 1), key -> limits))) {
      t.send(IN, "1", "a1");
      t.send(IN, "2", "a2");
      calls.get(0).answer().completeExceptionally(new RetryAfterException(ofMinutes(1)));
      t.settle();
      t.restart();
      t.send(IN, "3", "b1");
      answer(t, 1);
      t.advance(ofSeconds(59));
      assertThat(started()).containsExactly("a1", "b1");

      t.advance(ofSeconds(1));
      assertThat(calls.get(2).value()).isEqualTo("a1");
      assertThat(calls.get(2).context().attempt()).isEqualTo(1);
      assertThat(stored(t, "call.throttles")).isEmpty();
    }
  }

  @Test
  void retryAfterAlsoHoldsBackCallsThatWereWaitingForASlot() {
    try (PipelineTester t = calling(ORDERED.concurrency(1))) {
      t.send(IN, "1", "first");
      t.send(IN, "2", "second");
      calls.get(0).answer().completeExceptionally(new RetryAfterException(ofSeconds(5)));
      t.advance(ofSeconds(4));
      assertThat(started()).containsExactly("first");

      t.advance(ofSeconds(1));
      answer(t, 1);
      answer(t, 2);
      assertThat(output(t)).containsExactlyInAnyOrder("first", "second");
    }
  }

  @Test
  void aCallThatWillNotBeRetriedCanStillGiveAResult() {
    Call<String, String> refusing =
        new Call<>() {
          @Override
          public String call(String value, CallContext context) {
            throw new NoRetryException("no such " + value + " at attempt " + context.attempt());
          }

          @Override
          public Optional<String> recover(String value, Throwable cause) {
            return Optional.of(cause.getMessage());
          }
        };
    try (PipelineTester t = tester(flow -> flow.io("call", ORDERED, refusing))) {
      t.send(IN, "k", "thing");

      assertThat(output(t)).containsExactly("no such thing at attempt 1");
      assertThat(t.deadLetters()).isEmpty();
    }
  }

  private PipelineTester calling(CallPolicy<String> policy) {
    return tester(
        flow ->
            flow.ioAsync(
                "call",
                policy,
                (value, context) -> {
                  Made call = new Made(value, context, new CompletableFuture<>());
                  calls.add(call);
                  return call.answer();
                }));
  }

  private List<String> started() {
    return calls.stream().map(Made::value).toList();
  }

  private void answer(PipelineTester t, int call) {
    calls.get(call).answer().complete(calls.get(call).value());
    t.settle();
  }

  private void fail(PipelineTester t, int call) {
    calls.get(call).answer().completeExceptionally(new IOException("refused"));
    t.settle();
  }
}
