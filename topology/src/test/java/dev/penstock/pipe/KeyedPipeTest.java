package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.failing;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.stored;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyedPipeTest {
  private static final Store.OfValue<Long> COUNTS = Store.ofValue("counts", LONG);
  private static final Store.OfMap<String> NOTES = Store.ofMap("notes", TEXT);

  /** Each value is a delay in seconds for the key's timer, or "cancel". */
  private static final class Alarm implements KeyedPipe<String, String> {
    @Override
    public void onRecord(String value, KeyedContext<String> context) {
      if (value.equals("cancel")) {
        context.cancelTimer("ring");
      } else {
        context.setTimer("ring", context.now().plusSeconds(Long.parseLong(value)));
      }
    }

    @Override
    public void onTimer(String timer, KeyedContext<String> context) {
      context.emit(context.key());
    }
  }

  @Test
  void timersFireOnceInOrderWithNoInputAndSurviveACrash() {
    try (PipelineTester t = tester(flow -> flow.keyed("alarm", new Alarm()))) {
      t.send(IN, "moved", "1");
      t.send(IN, "cancelled", "2");
      t.send(IN, "kept", "3");
      t.send(IN, "moved", "4");
      t.send(IN, "cancelled", "cancel");
      t.restart();
      t.advance(ofMillis(2999));
      assertThat(output(t)).isEmpty();

      t.advance(ofHours(1));
      assertThat(output(t)).containsExactly("kept", "moved");
      assertThat(stored(t, "alarm.timers")).isEmpty();
    }
  }

  @Test
  void moreTimersThanTheHeapKeepsStillFireInOrder() {
    List<Integer> delays = new ArrayList<>(IntStream.rangeClosed(1, 3000).boxed().toList());
    Collections.shuffle(delays, new Random(1));
    try (PipelineTester t =
        tester(
            flow ->
                flow.flatMap("each", v -> delays)
                    .keyBy("delay", String::valueOf)
                    .map("text", String::valueOf)
                    .keyed("alarm", new Alarm()))) {
      t.send(IN, "k", "go");
      t.advance(ofHours(1));

      assertThat(output(t)).map(Integer::valueOf).hasSize(3000).isSorted();
    }
  }

  @Test
  void aStepThatFailsFurtherOnChangesNoState() {
    KeyedPipe<String, String> count =
        (value, context) -> {
          context.state(COUNTS).set(context.state(COUNTS).get().orElse(0L) + 1);
          context.send(OUT, "side", "seen " + value);
          context.emit(value);
        };
    try (PipelineTester t =
        tester(
            flow ->
                flow.keyed("count", count, COUNTS, OUT)
                    .map("check", v -> failing(v, new AtomicBoolean(true))))) {
      t.send(IN, "k", "a");
      t.send(IN, "k", "!b");

      assertThat(t.state("p", COUNTS, "k")).contains(1L);
      assertThat(output(t)).containsExactly("seen a", "a");
    }
  }

  @Test
  void aScanSeesTheStepsOwnChangesAndNoOtherKeysMap() {
    KeyedPipe<String, String> edit =
        (value, context) -> {
          StateMap<String> notes = context.state(NOTES);
          for (String word : value.split(" ", -1)) {
            if (word.startsWith("-")) {
              notes.remove(word.substring(1));
            } else {
              notes.put(word, word);
            }
          }
          context.emit(notes.scan("", 2).toString());
        };
    try (PipelineTester t = tester(flow -> flow.keyed("edit", edit, NOTES))) {
      t.send(IN, "k\0", "0");
      t.send(IN, "k", "b c e");
      t.send(IN, "k", "-b d");

      assertThat(output(t)).containsExactly("[0=0]", "[b=b, c=c]", "[c=c, d=d]");
      assertThat(t.map("p", NOTES, "k")).containsOnlyKeys("c", "d", "e");
    }
  }

  @Test
  void aStoreThatWasNotDeclaredIsNamed() {
    try (PipelineTester t =
        tester(flow -> flow.keyed("count", (value, context) -> context.state(COUNTS).set(1L)))) {
      t.send(IN, "k", "a");

      assertThat(t.deadLetters().get(0).cause()).contains("'count' uses 'counts'");
    }
  }
}
