package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.TEXT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pipes that work by key, on several partitions. */
class GroupingTest {
  private static final Store.OfValue<Long> COUNTS = Store.ofValue("counts", LONG);
  private static final KeyedPipe<String, String> COUNT =
      (value, context) -> context.state(COUNTS).set(context.state(COUNTS).get().orElse(0L) + 1);

  @Test
  void groupByBringsAllTheRecordsOfAKeyTogether() {
    assertThat(countsAfter(flow -> flow.groupBy("by-shop", shop -> shop, TEXT)))
        .containsExactly(40L);
  }

  @Test
  void keyByAloneLeavesThemApartAsOnARealCluster() {
    assertThat(countsAfter(flow -> flow.keyBy("by-shop", shop -> shop))).hasSize(4);
  }

  @Test
  void aPipeThatWorksByKeyAfterItsKeysWereSpreadIsNamedWithTheFix() {
    Merge<String, String> byKey =
        Merge.reducing("", String::concat).whenCount(v -> 2).orAfter(ofHours(1));

    assertThat(warningsOf(flow -> flow.keyBy("shop", v -> v).keyed("count", COUNT, COUNTS)))
        .singleElement()
        .asString()
        .contains("'count'", "'shop'", "groupBy(...)", "perPartition()");
    assertThat(
            warningsOf(flow -> flow.exchange("spread", TEXT, Route.evenly()).merge("pair", byKey)))
        .singleElement()
        .asString()
        .contains("'pair'", "p.spread");
    assertThat(
            warningsOf(
                flow ->
                    flow.keyBy("shop", v -> v)
                        .exchange("same", TEXT, Route.samePartition())
                        .io("ordered", CallPolicy.orderedByKey(ofSeconds(1)), (v, call) -> v)))
        .singleElement()
        .asString()
        .contains("'ordered'");
    assertThat(
            warningsOf(
                flow ->
                    flow.<String>keyed("rekey", (v, context) -> context.emit(v, v))
                        .keyed("count", COUNT, COUNTS)))
        .singleElement()
        .asString()
        .contains("'count'", "'rekey'");
  }

  @Test
  void thereIsNoWarningWhereKeysAreTogetherOrTheUserMeantIt() {
    Merge<String, String> parts =
        Merge.reducing("", String::concat).whenComplete().orAfter(ofHours(1));

    assertThat(warningsOf(flow -> flow.groupBy("shop", v -> v, TEXT).keyed("count", COUNT, COUNTS)))
        .isEmpty();
    assertThat(
            warningsOf(
                flow -> flow.keyBy("shop", v -> v).keyed("count", COUNT, COUNTS).perPartition()))
        .isEmpty();
    assertThat(
            warningsOf(
                flow ->
                    flow.keyBy("shop", v -> v)
                        .<String>split("parts", v -> Stream.of(v))
                        .storedAs(TEXT)
                        .merge("whole", parts)))
        .isEmpty();
  }

  private static List<Long> countsAfter(UnaryOperator<Flow<String>> grouping) {
    Pipeline p = Pipeline.named("p");
    grouping.apply(p.from("source", IN)).keyed("count", COUNT, COUNTS);
    try (PipelineTester t = PipelineTester.withPartitions(4, p)) {
      IntStream.range(0, 40).forEach(i -> t.send(IN, "order" + i, "shop"));
      return t.space().scan("p", COUNTS, "", "", 10).join().items().stream()
          .map(PipeSpace.Entry::value)
          .toList();
    }
  }

  private static List<String> warningsOf(Consumer<Flow<String>> pipes) {
    Pipeline p = Pipeline.named("p");
    pipes.accept(p.from("source", IN));
    try (Warnings warnings = new Warnings();
        PipelineTester t = PipelineTester.withPartitions(4, p)) {
      t.send(IN, "a", "shop");
      t.send(IN, "b", "shop");
      return warnings.containing("works by key");
    }
  }
}
