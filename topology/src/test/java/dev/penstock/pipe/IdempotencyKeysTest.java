package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Different calls have different keys, and a call that is made again has the same one. */
class IdempotencyKeysTest {
  private static final CallPolicy<String> POLICY = CallPolicy.unordered(ofSeconds(1));

  private final List<String> keys = new ArrayList<>();
  private final Call<String, String> noting =
      (value, call) -> {
        keys.add(call.idempotencyKey());
        return value;
      };

  @Test
  void twoPipelinesWithTheSamePipeNamesOnOneTopicHaveDifferentKeys() {
    Pipeline first = Pipeline.named("first");
    Pipeline second = Pipeline.named("second");
    first.from("source", IN).io("call", POLICY, noting);
    second.from("source", IN).io("call", POLICY, noting);
    try (PipelineTester t = PipelineTester.of(first, second)) {
      t.send(IN, "k", "v");

      assertThat(keys).hasSize(2).doesNotHaveDuplicates();
    }
  }

  @Test
  void aTimerThatIsSetAgainForTheSameInstantGivesANewKeyAndACrashDoesNot() {
    KeyedPipe<String, String> remind =
        new KeyedPipe<>() {
          @Override
          public void onRecord(String value, KeyedContext<String> context) {
            context.setTimer("due", Instant.EPOCH);
          }

          @Override
          public void onTimer(String timer, KeyedContext<String> context) {
            context.emit("reminder");
          }
        };
    try (PipelineTester t =
        tester(flow -> flow.keyed("remind", remind).storedAs(TEXT).io("call", POLICY, noting))) {
      t.send(IN, "k", "v");
      t.holdCommits();
      t.send(IN, "k", "v");
      t.restart();

      assertThat(keys).hasSize(3);
      assertThat(keys.get(1)).isEqualTo(keys.get(2)).isNotEqualTo(keys.get(0));
      assertThat(output(t)).hasSize(2);
    }
  }

  @Test
  void aCrashDropsUncommittedWorkWhichIsThenDoneOnceMore() {
    Store.OfValue<Long> seen = Store.ofValue("seen", LONG);
    KeyedPipe<String, String> count =
        (value, context) -> {
          context.state(seen).set(context.state(seen).get().orElse(0L) + 1);
          context.emit(value);
        };
    try (PipelineTester t =
        tester(flow -> flow.io("call", POLICY, noting).keyed("count", count, seen))) {
      t.holdCommits();
      t.send(IN, "k", "v");
      assertThat(keys).hasSize(1);
      assertThat(output(t)).isEmpty();
      assertThat(t.state("p", seen, "k")).isEmpty();

      t.restart();
      assertThat(keys).hasSize(2).containsOnly(keys.get(0));
      assertThat(output(t)).containsExactly("v");
      assertThat(t.state("p", seen, "k")).contains(1L);
    }
  }

  @Test
  void aRenamedPipeGivesTheKeysThatItWouldHaveGivenBefore() {
    Pipeline renamed = Pipeline.named("p");
    renamed.from("orders", IN).formerly("source").io("price", POLICY, noting).formerly("call");
    try (PipelineTester before = tester(flow -> flow.io("call", POLICY, noting));
        PipelineTester after = PipelineTester.of(renamed)) {
      before.send(IN, "k", "v");
      after.send(IN, "k", "v");

      assertThat(keys).hasSize(2).containsOnly(keys.get(0));
    }
  }
}
