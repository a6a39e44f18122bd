package dev.penstock.pipe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.testkit.PipelineTester;
import dev.penstock.pipe.testkit.Received;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** What the tests that use the kit have in common. */
final class Fixtures {
  static final Serde<String> TEXT = Serdes.String();
  static final Serde<Long> LONG = Serdes.Long();
  static final Topic<String> IN = Topic.existing("in", TEXT);
  static final Topic<String> OUT = Topic.existing("out", TEXT);

  private Fixtures() {}

  /** Returns a tester for one pipeline, named {@code p}, that leads from IN to OUT. */
  static PipelineTester tester(UnaryOperator<Flow<String>> pipes) {
    Pipeline p = Pipeline.named("p");
    pipes.apply(p.from("source", IN)).to(OUT);
    return PipelineTester.of(p);
  }

  /** Returns a tester for one pipeline, named {@code p}, that takes text as its jobs. */
  static PipelineTester jobTester(UnaryOperator<Flow<String>> pipes) {
    Pipeline p = Pipeline.named("p");
    pipes.apply(p.inlet("jobs", String.class, TEXT)).outlet("results", TEXT);
    return PipelineTester.of(p);
  }

  static Job<String> run(PipelineTester tester, String input) {
    return tester.job("p", tester.submit("p", input), String.class);
  }

  static List<String> output(PipelineTester tester) {
    return tester.read(OUT).stream().map(Received::value).toList();
  }

  static List<PipeSpace.Entry<JsonNode>> stored(PipelineTester tester, String store) {
    return tester.space().scan("p." + store, "", "", 1000).join().items();
  }

  /** Returns the value, or throws if it starts with an exclamation mark while {@code broken}. */
  static String failing(String value, AtomicBoolean broken) {
    if (value.startsWith("!") && broken.get()) {
      throw new IllegalStateException("cannot take " + value);
    }
    return value;
  }

  /** Returns a pipeline named {@code p}. */
  static Pipeline pipeline(Consumer<Pipeline> pipes) {
    Pipeline p = Pipeline.named("p");
    pipes.accept(p);
    return p;
  }
}
