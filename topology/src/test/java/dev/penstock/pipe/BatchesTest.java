package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.tester;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.pipe.testkit.PipelineTester;
import dev.penstock.pipe.testkit.Received;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchesTest {
  private static final CallPolicy<String> ORDERED = CallPolicy.orderedByKey(ofSeconds(5));

  private final List<List<String>> calls = new ArrayList<>();

  @Test
  void aBatchGoesWhenItIsFullOrItsFirstRecordHasWaited() {
    try (PipelineTester tester = batching(ORDERED, 3, BatchItem::value)) {
      send(tester, 4);
      assertThat(calls).containsExactly(List.of("0", "1", "2"));

      tester.advance(ofMillis(99));
      assertThat(calls).hasSize(1);
      tester.advance(ofMillis(1));
      assertThat(calls).containsExactly(List.of("0", "1", "2"), List.of("3"));
    }
  }

  @Test
  void eachRecordKeepsItsKeyHeadersAndTimestampAndHasItsOwnIdempotencyKey() {
    try (PipelineTester tester = batching(ORDERED, 2, BatchItem::idempotencyKey)) {
      Instant first = tester.now();
      tester.send(IN, "a", "1", Map.of("traceparent", "one".getBytes(UTF_8)));
      tester.advance(ofMillis(10));
      tester.send(IN, "b", "2", Map.of("traceparent", "two".getBytes(UTF_8)));

      List<Received<String>> results = tester.read(OUT);
      assertThat(results)
          .extracting(
              Received::key,
              result -> result.header("traceparent").orElseThrow(),
              Received::timestamp)
          .containsExactly(tuple("a", "one", first), tuple("b", "two", first.plusMillis(10)));
      assertThat(results).extracting(Received::value).doesNotHaveDuplicates();
    }
  }

  @Test
  void aRecordThatFailsIsRetriedAloneAndItsKeyWaitsForIt() {
    try (PipelineTester tester =
        batching(
            ORDERED,
            3,
            item -> {
              if (item.value().equals("a1") && item.attempt() < 3) {
                throw new IllegalStateException("not yet");
              } else if (item.value().equals("c1")) {
                throw new NoRetryException("unknown id");
              }
              return item.value();
            })) {
      List.of("a1", "a2", "b1", "c1")
          .forEach(value -> tester.send(IN, value.substring(0, 1), value));
      tester.advance(ofSeconds(5));

      assertThat(calls)
          .containsExactly(List.of("a1", "b1", "c1"), List.of("a1"), List.of("a1"), List.of("a2"));
      assertThat(output(tester)).containsExactly("b1", "a1", "a2");
      assertThat(tester.deadLetters())
          .extracting(DeadLetter::key, DeadLetter::attempts)
          .containsExactly(tuple("c", 1));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oneRecordThatMakesTheWholeCallFailIsFoundAndTheOthersGoOn(boolean retriable) {
    BatchCall<String, String> call =
        items -> {
          calls.add(items.stream().map(BatchItem::value).toList());
          if (items.stream().anyMatch(item -> item.value().equals("17"))) {
            throw retriable
                ? new IllegalStateException("HTTP 500")
                : new NoRetryException("HTTP 400");
          }
          return items.stream().map(item -> BatchResult.of(item.value())).toList();
        };
    try (PipelineTester tester =
        tester(flow -> flow.ioBatch("call", ORDERED, Batch.of(50, ofMillis(100)), call))) {
      send(tester, 50);
      tester.advance(ofMinutes(10));

      assertThat(output(tester)).hasSize(49).doesNotHaveDuplicates();
      assertThat(tester.deadLetters())
          .extracting(DeadLetter::key, DeadLetter::attempts)
          .containsExactly(tuple("k17", retriable ? 10 : 1));
      assertThat(calls).hasSizeLessThan(25);
    }
  }

  @Test
  void manyBadRecordsAmongGoodOnesAreNoOutage() {
    try (PipelineTester tester =
        batching(
            ORDERED,
            50,
            item -> {
              if (Integer.parseInt(item.value()) >= 20) {
                throw new IllegalStateException("bad");
              }
              return item.value();
            })) {
      send(tester, 50);
      tester.advance(ofMinutes(10));

      assertThat(output(tester)).hasSize(20);
      assertThat(tester.deadLetters()).hasSize(30);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOutageMakesNoDeadLetters(boolean refusesToConnect) {
    AtomicBoolean down = new AtomicBoolean(true);
    BatchCall<String, String> call =
        items -> {
          if (down.get()) {
            throw refusesToConnect ? new ConnectException("refused") : new IOException("HTTP 500");
          }
          return items.stream().map(item -> BatchResult.of(item.value())).toList();
        };
    try (PipelineTester tester =
        tester(flow -> flow.ioBatch("call", ORDERED, Batch.of(50, ofMillis(100)), call))) {
      send(tester, 120);
      tester.advance(ofHours(1));
      down.set(false);
      tester.advance(ofMinutes(2));

      assertThat(tester.deadLetters()).isEmpty();
      assertThat(output(tester)).hasSize(120).doesNotHaveDuplicates();
    }
  }

  @Test
  void theRateCountsCallsAndNotRecords() {
    try (PipelineTester tester = batching(ORDERED.ratePerSecond(1), 10, BatchItem::value)) {
      send(tester, 100);
      tester.advance(ofMillis(3500));

      assertThat(calls).hasSize(4).allMatch(batch -> batch.size() == 10);
    }
  }

  @Test
  void concurrencyCountsCallsAndACrashRepeatsTheOpenOnes() {
    List<Runnable> answers = new ArrayList<>();
    AsyncBatchCall<String, String> call =
        items -> {
          CompletableFuture<List<BatchResult<String>>> answer = new CompletableFuture<>();
          answers.add(
              () ->
                  answer.complete(
                      items.stream().map(item -> BatchResult.of(item.value())).toList()));
          return answer;
        };
    try (PipelineTester tester =
        tester(
            flow ->
                flow.ioBatchAsync(
                    "call", ORDERED.concurrency(2), Batch.of(10, ofMillis(100)), call))) {
      send(tester, 30);
      assertThat(answers).hasSize(2);

      tester.restart();
      while (!answers.isEmpty()) {
        answers.remove(0).run();
        tester.settle();
      }
      assertThat(output(tester)).hasSize(30).doesNotHaveDuplicates();
    }
  }

  @Test
  void aWrongNumberOfResultsFailsEveryRecordAndSaysSo() {
    try (PipelineTester tester =
        tester(
            flow ->
                flow.ioBatch(
                    "call",
                    ORDERED,
                    Batch.of(2, ofMillis(100)),
                    items -> List.of(BatchResult.of("one"))))) {
      send(tester, 2);

      assertThat(output(tester)).isEmpty();
      assertThat(tester.deadLetters())
          .hasSize(2)
          .allMatch(letter -> letter.cause().contains("1 results for 2 records"));
    }
  }

  private PipelineTester batching(
      CallPolicy<String> policy, int size, Function<BatchItem<String>, String> each) {
    BatchCall<String, String> call =
        items -> {
          calls.add(items.stream().map(BatchItem::value).toList());
          List<BatchResult<String>> results = new ArrayList<>();
          for (BatchItem<String> item : items) {
            try {
              results.add(BatchResult.of(each.apply(item)));
            } catch (RuntimeException e) {
              results.add(BatchResult.failed(e));
            }
          }
          return results;
        };
    return tester(flow -> flow.ioBatch("call", policy, Batch.of(size, ofMillis(100)), call));
  }

  private static void send(PipelineTester tester, int count) {
    IntStream.range(0, count).forEach(i -> tester.send(IN, "k" + i, String.valueOf(i)));
  }
}
