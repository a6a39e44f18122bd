package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.failing;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.tester;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

class DeadLettersTest {
  private final AtomicBoolean broken = new AtomicBoolean(true);

  @Test
  void aLetterIsReplayedOnceHoweverOftenItIsAskedFor() {
    try (PipelineTester t = tester(flow -> flow.map("check", v -> failing(v, broken)))) {
      t.send(IN, "k", "!a");
      t.send(IN, "k", "b");
      DeadLetter letter = t.deadLetters().get(0);
      assertThat(letter)
          .extracting(
              DeadLetter::pipe, DeadLetter::key, it -> it.payload().asText(), DeadLetter::cause)
          .containsExactly("check", "k", "!a", "IllegalStateException: cannot take !a");

      broken.set(false);
      assertThat(t.replay(DeadLetters.Selection.ofId(letter.id()))).isEqualTo(1);
      assertThat(t.replay(DeadLetters.Selection.ofId(letter.id()))).isZero();
      assertThat(output(t)).containsExactly("b", "!a");
    }
  }

  @Test
  void lettersAreSelectedInBulkByPipeAndByTime() {
    try (PipelineTester t =
        tester(
            flow ->
                flow.split("copies", v -> Stream.generate(() -> v).limit(1200))
                    .map("first", v -> failing(v, broken).substring(1))
                    .map("second", v -> failing(v, broken)))) {
      t.send(IN, "k", "!a");
      t.advance(ofSeconds(1));
      t.send(IN, "k", "!b");
      t.send(IN, "k", "_!c");
      broken.set(false);

      DeadLetters.Selection early = DeadLetters.Selection.all().before(t.now());
      assertThat(t.discard(early)).isEqualTo(1200);
      assertThat(t.replay(DeadLetters.Selection.ofPipe("p.second"))).isEqualTo(1200);
      assertThat(output(t)).hasSize(1200).containsOnly("!c");
      assertThat(t.deadLetters())
          .hasSize(1200)
          .extracting(letter -> letter.payload().asText())
          .containsOnly("!b");
    }
  }

  @Test
  void undecodableBytesAreKept() {
    Pipeline p = Pipeline.named("p");
    p.from("source", Topic.existing("in", LONG)).map("show", String::valueOf).to(OUT);
    try (PipelineTester t = PipelineTester.of(p)) {
      t.send(IN, "k", "abc");

      assertThat(t.deadLetters().get(0).payload().get("base64").asText()).isEqualTo("YWJj");
    }
  }

  @Test
  void anOversizedOrNullResultIsRefusedByName() {
    try (PipelineTester t =
        tester(flow -> flow.map("grow", v -> v.isEmpty() ? null : v.repeat(1_000_001)))) {
      t.send(IN, "k", "x");
      t.advance(ofSeconds(1));
      t.send(IN, "k", "");

      assertThat(t.deadLetters()).extracting(DeadLetter::pipe).containsExactly("grow", "grow");
      assertThat(t.deadLetters().get(0).cause()).contains("1,000,002 bytes", "limit is 1,000,000");
      assertThat(t.deadLetters().get(1).cause()).contains("null");
    }
  }

  @Test
  void whileASerdesServiceIsAwayRecordsWaitInOrderAndNoneIsALetter() {
    Serializer<String> registered =
        (topic, value) -> {
          if (broken.get() && value.startsWith("!")) {
            throw new SerializationException(new NetworkException("the registry is away"));
          }
          return value.getBytes(UTF_8);
        };
    Topic<String> out =
        Topic.existing("out", Serdes.serdeFrom(registered, new StringDeserializer()));
    Pipeline p = Pipeline.named("p");
    p.from("source", IN).to(out);
    try (PipelineTester t = PipelineTester.of(p)) {
      List.of("a", "!b", "c").forEach(value -> t.send(IN, "k", value));
      t.advance(ofMinutes(1));
      t.restart();
      assertThat(output(t)).containsExactly("a");

      broken.set(false);
      t.advance(ofSeconds(1));
      assertThat(output(t)).containsExactly("!b", "c");
      assertThat(t.deadLetters()).isEmpty();
    }
  }

  @Test
  void anEmptyListOfIdsSelectsNoLetterHoweverItIsNarrowed() {
    try (PipelineTester t =
        tester(flow -> flow.map("check", v -> failing(v, new AtomicBoolean(true))))) {
      t.send(IN, "k", "!");
      DeadLetters.Selection none = DeadLetters.Selection.ofIds(List.of());

      assertThat(t.discard(none)).isZero();
      assertThat(t.discard(none.inPipe("check").before(Instant.MAX).notBefore(Instant.EPOCH)))
          .isZero();
      assertThat(t.discard(DeadLetters.Selection.ofIds(List.of(t.deadLetters().get(0).id()))))
          .isOne();
    }
  }
}
