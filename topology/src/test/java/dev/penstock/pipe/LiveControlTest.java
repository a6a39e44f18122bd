package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.pipeline;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.pipe.testkit.PipelineTester;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LiveControlTest {
  private static final CallPolicy<String> POLICY = CallPolicy.unordered(ofHours(1));

  private final List<CompletableFuture<String>> open = new ArrayList<>();

  @Test
  void aPausedPipeFinishesItsCallsStartsNoneAndStaysPausedAfterACrash() {
    try (PipelineTester tester = slow(POLICY.concurrency(1))) {
      send(tester, 3);
      tester.pipe("call").pause().join();
      open.get(0).complete("first");
      tester.advance(ofMinutes(1));
      tester.restart();
      assertThat(output(tester)).containsExactly("first");
      assertThat(open).hasSize(1);

      tester.pipe("p.call").resume().join();
      tester.settle();
      assertThat(open).hasSize(2);
    }
  }

  @Test
  void concurrencyRisesAtOnceAndFallsAsCallsEnd() {
    try (PipelineTester tester = slow(POLICY.concurrency(2))) {
      send(tester, 20);
      tester.pipe("call").setConcurrency(5).join();
      tester.settle();
      assertThat(open).hasSize(5);

      tester.pipe("call").resetLimits().join();
      List.copyOf(open).forEach(call -> call.complete("done"));
      tester.settle();
      assertThat(open).hasSize(7);
      assertThat(tester.pipe("call").settings())
          .isEqualTo(new PipeControl.Settings(false, OptionalDouble.empty(), 2, false));
    }
  }

  @Test
  void oneHotPartitionUsesTheWholeRateAndANewRateAppliesToThoseThatWait() {
    Pipeline p =
        pipeline(
            pipes ->
                pipes
                    .from("source", IN)
                    .io("call", POLICY.ratePerSecond(10), (value, call) -> value)
                    .to(OUT));
    try (PipelineTester tester = PipelineTester.withPartitions(8, p)) {
      IntStream.range(0, 1000).forEach(i -> tester.send(IN, "hot", "value"));
      tester.advance(ofSeconds(10));
      assertThat(output(tester)).hasSizeBetween(100, 101);

      tester.pipe("call").setRatePerSecond(0.001).join();
      tester.advance(ofSeconds(10));
      assertThat(output(tester)).isEmpty();
      tester.pipe("call").setRatePerSecond(50).join();
      tester.advance(ofSeconds(10));
      assertThat(output(tester)).hasSizeBetween(499, 501);
      tester.pipe("call").setRatePerSecond(Double.POSITIVE_INFINITY).join();
      tester.settle();
      assertThat(output(tester)).hasSizeBetween(398, 401);
    }
  }

  @Test
  void busyPartitionsTakeTurnsAtTheRate() {
    Pipeline p =
        pipeline(
            pipes ->
                pipes
                    .from("source", IN)
                    .io("call", POLICY.ratePerSecond(10), (value, call) -> value)
                    .to(OUT));
    try (PipelineTester tester = PipelineTester.withPartitions(4, p)) {
      for (int partition = 0; partition < 4; partition++) {
        Topic<String> input = IN.routed(Route.toPartition(Integer::parseInt));
        for (int i = 0; i < 100; i++) {
          tester.send(input, "key", String.valueOf(partition));
        }
      }
      tester.advance(ofSeconds(10));

      assertThat(
              output(tester).stream()
                  .collect(Collectors.groupingBy(value -> value, Collectors.counting()))
                  .values())
          .hasSize(4)
          .allMatch(count -> count >= 24 && count <= 26);
    }
  }

  @Test
  void aNameOrALimitThatMakesNoSenseIsRefused() {
    try (PipelineTester tester = slow(POLICY)) {
      assertThatThrownBy(() -> tester.pipe("source")).hasMessageContaining("There are [p.call]");
      assertThatThrownBy(() -> tester.pipe("call").setRatePerSecond(0).join())
          .hasMessageContaining("pause the pipe");
      assertThatThrownBy(() -> tester.pipe("call").setConcurrency(0).join())
          .hasMessageContaining("pause the pipe");
    }
  }

  @Test
  void resultsCanLeaveInTheOrderOfTheirInputs() {
    try (PipelineTester tester = slow(POLICY.inInputOrder())) {
      send(tester, 3);
      open.get(2).complete("third");
      open.get(1).completeExceptionally(new NoRetryException("second"));
      tester.settle();
      assertThat(output(tester)).isEmpty();

      open.get(0).complete("first");
      tester.settle();
      assertThat(output(tester)).containsExactly("first", "third");
      assertThat(tester.deadLetters()).hasSize(1);
    }
  }

  private PipelineTester slow(CallPolicy<String> policy) {
    return tester(
        flow ->
            flow.ioAsync(
                "call",
                policy,
                (value, call) -> {
                  open.add(new CompletableFuture<>());
                  return open.get(open.size() - 1);
                }));
  }

  private static void send(PipelineTester tester, int count) {
    IntStream.range(0, count).forEach(i -> tester.send(IN, "k" + i, "v" + i));
  }
}
