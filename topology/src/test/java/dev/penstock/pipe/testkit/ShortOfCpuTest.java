package dev.penstock.pipe.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Repeat;
import dev.penstock.pipe.Topic;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;

class ShortOfCpuTest {
  private static final Topic<String> SOURCES = Topic.existing("sources", Serdes.String());
  private static final Topic<String> RESULTS = Topic.existing("results", Serdes.String());

  @Test
  void repeatingCallsStartOnTimeButPassTheirResultsOnInRounds() {
    List<String> called = new ArrayList<>();
    Pipeline pipeline = Pipeline.named("p");
    pipeline
        .from("sources", SOURCES)
        .<String>repeat(
            "poll",
            CallPolicy.unordered(ofSeconds(30)),
            (value, context) -> {
              called.add(value);
              return completedFuture(Repeat.<String, String>never().emitting(value));
            })
        .to(RESULTS);
    try (PipelineTester tester = PipelineTester.of(pipeline)) {
      tester.workers.setShortOfCpu(true);
      tester.send(SOURCES, "a", "first");
      assertThat(tester.read(RESULTS)).extracting(Received::value).containsExactly("first");

      tester.send(SOURCES, "b", "second");
      tester.advance(ofMillis(49));
      tester.send(SOURCES, "c", "third");
      assertThat(called).containsExactly("first", "second", "third");
      assertThat(tester.read(RESULTS)).isEmpty();

      tester.workers.setShortOfCpu(false);
      tester.advance(ofMillis(1));
      tester.send(SOURCES, "d", "fourth");
      assertThat(tester.read(RESULTS))
          .extracting(Received::value)
          .containsExactly("second", "third", "fourth");
    }
  }
}
