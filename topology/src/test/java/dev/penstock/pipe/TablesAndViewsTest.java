package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.pipeline;
import static dev.penstock.pipe.Fixtures.tester;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.pipe.testkit.PipelineTester;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TablesAndViewsTest {
  private static final Topic<String> NAMES = Topic.existing("names", TEXT);

  @Test
  void aLookupSeesTheLatestRowInEveryPartitionAndTheListenerEachChange() {
    List<String> changes = new ArrayList<>();
    Table<Long, String> names =
        Table.of(NAMES, LONG).onChange((key, name) -> changes.add(key + "=" + name.orElse("gone")));
    Pipeline p =
        pipeline(
            pipes ->
                pipes
                    .from("source", IN)
                    .lookup(
                        "name",
                        names,
                        id -> id.isEmpty() ? null : Long.valueOf(id),
                        (id, name) -> name.orElse("nobody"))
                    .to(OUT));
    try (PipelineTester tester = PipelineTester.withPartitions(4, p)) {
      tester.put(names, 1L, "first");
      tester.table(names).put(1L, "second").join();
      IntStream.range(0, 8).forEach(i -> tester.send(IN, "k" + i, "1"));
      assertThat(output(tester)).hasSize(8).containsOnly("second");

      tester.put(names, 1L, null);
      tester.send(IN, "a", "1");
      tester.send(IN, "a", "");
      assertThat(output(tester)).containsExactly("nobody", "nobody");
      assertThat(changes).containsExactly("1=first", "1=second", "1=gone");
    }
  }

  @Test
  void aKeyedPipeLooksUpTheTablesThatItDeclares() {
    Table<String, String> names = Table.of(NAMES);
    Table<String, String> undeclared = Table.of(Topic.existing("others", TEXT));
    KeyedPipe<String, String> pipe =
        (value, context) ->
            context.emit(
                context.lookup(value.equals("a") ? names : undeclared, value).orElseThrow());
    try (PipelineTester tester = tester(flow -> flow.keyed("pipe", pipe, names))) {
      tester.put(names, "a", "found");
      tester.send(IN, "k", "a");
      tester.send(IN, "k", "b");

      assertThat(output(tester)).containsExactly("found");
      assertThat(tester.deadLetters())
          .singleElement()
          .matches(letter -> letter.cause().contains("'others'"));
    }
  }

  @Test
  void aViewHasOnlyCommittedDataAndIsBuiltAgainAfterACrash() {
    View<Long, String, Long> sum = SumView.of(new CopyOnWriteArrayList<>());
    try (PipelineTester tester = PipelineTester.withPartitions(4, SumView.pipeline(IN, sum))) {
      IntStream.range(0, 20).forEach(i -> tester.send(IN, "k" + i, "1"));
      tester.send(IN, "k0", "0");
      tester.send(IN, "other", "1000");
      tester.holdCommits();
      tester.send(IN, "k1", "100");
      assertThat(tester.ask(sum, "k")).hasSize(4).matches(parts -> SumView.total(parts) == 19);

      tester.restart();
      assertThat(SumView.total(tester.ask(sum, "k"))).isEqualTo(118);
      assertThatThrownBy(() -> tester.ask(sum, ""))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessage("Give a prefix");
    }
  }

  @Test
  void aViewThatReadsOtherKeysAsTextFailsAndDoesNotMergeThem() {
    try (PipelineTester tester =
        PipelineTester.of(SumView.pipeline(IN, SumView.of(new ArrayList<>())))) {
      assertThatThrownBy(() -> tester.send(IN, LONG, 128L, "1"))
          .hasStackTraceContaining("Read it with as(serde)");
    }
    ViewKey key = new ViewKey(LONG.serializer().serialize("", 128L), "");
    assertThat(key.as(LONG)).isEqualTo(128);
    assertThat(key).isNotEqualTo(new ViewKey(LONG.serializer().serialize("", 129L), ""));
  }

  @Test
  void aViewOfAStoreThatNoPipeUsesIsRefused() {
    Pipeline p =
        pipeline(pipes -> pipes.from("source", IN).to(OUT)).view(SumView.of(new ArrayList<>()));
    assertThatThrownBy(p::build).hasMessageContaining("which no keyed pipe uses");
  }
}
