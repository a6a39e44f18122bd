package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.ProcessingExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.Test;

/** The async step in Kafka's own test driver. */
class AsyncStepTest {
  private static final CallPolicy<String> POLICY = CallPolicy.orderedByKey(ofSeconds(5));
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final List<String> HANDLED = new ArrayList<>();

  private final StreamsBuilder builder = new StreamsBuilder();
  private final KStream<Long, String> input = builder.stream("in", Consumed.with(LONG, TEXT));
  private final Properties settings = new Properties();

  /** Notes each failure, and goes on. */
  public static final class Noting implements ProcessingExceptionHandler {
    @Override
    public Response handleError(
        ErrorHandlerContext context, Record<?, ?> record, Exception exception) {
      HANDLED.add(
          record.key()
              + "="
              + record.value()
              + " "
              + ((CallFailedException) exception).attempts()
              + " "
              + exception.getCause().getMessage());
      return Response.resume();
    }

    @Override
    public void configure(Map<String, ?> configs) {}
  }

  @Test
  void resultsKeepTheirKeysHeadersAndTimestampsThroughSeveralSteps() {
    List<String> keys = new ArrayList<>();
    Call<String, String> call =
        (value, context) -> {
          keys.add(context.idempotencyKey());
          return value + "!";
        };
    KStream<Long, String> twice =
        input.flatMapValues(
            value -> value == null ? Collections.singletonList(null) : List.of(value, value));
    step("second", call)
        .after(step("first", call).after(twice))
        .to("out", Produced.with(LONG, TEXT));
    try (TopologyTestDriver driver = driver(builder.build())) {
      TestRecord<Long, String> record = new TestRecord<>(7L, "a", START.minusSeconds(9));
      record.headers().add("traceparent", "trace".getBytes(UTF_8));
      in(driver).pipeInput(record);
      in(driver).pipeInput(7L, (String) null);

      List<TestRecord<Long, String>> results = out(driver, "out").readRecordsToList();
      assertThat(results).extracting(TestRecord::value).containsExactly("a!!", "a!!", null);
      assertThat(results.get(0))
          .isEqualTo(new TestRecord<>(7L, "a!!", record.headers(), record.getRecordTime()));
      assertThat(keys).hasSize(4).doesNotHaveDuplicates();
    }
  }

  @Test
  void retriesFollowTheDriversClockAndHoldBackOnlyTheirKey() {
    step(
            "call",
            (value, context) ->
                context.attempt() < 3 ? Fixtures.failing(value, new AtomicBoolean(true)) : value)
        .after(input)
        .to("out", Produced.with(LONG, TEXT));
    try (TopologyTestDriver driver = driver(builder.build())) {
      in(driver).pipeInput(1L, "!slow");
      in(driver).pipeInput(1L, "behind");
      in(driver).pipeInput(2L, "other");
      assertThat(out(driver, "out").readValuesToList()).containsExactly("other");

      driver.advanceWallClockTime(ofSeconds(1));
      assertThat(out(driver, "out").readValuesToList()).containsExactly("!slow", "behind");
    }
  }

  @Test
  void aRecordThatIsGivenUpStopsTheApplicationUnlessItsHandlerGoesOn() {
    step("call", AsyncStepTest::refusing).after(input).to("out", Produced.with(LONG, TEXT));
    Topology topology = builder.build();
    try (TopologyTestDriver driver = driver(topology)) {
      assertThatThrownBy(() -> in(driver).pipeInput(1L, "bad"))
          .hasStackTraceContaining("failuresTo(topic)")
          .hasRootCauseMessage("unknown id");
    }
    settings.put("processing.exception.handler", Noting.class);
    try (TopologyTestDriver driver = driver(topology)) {
      in(driver).pipeInput(1L, "bad");
      in(driver).pipeInput(1L, "good");

      assertThat(HANDLED).containsExactly("1=bad 1 unknown id");
      assertThat(out(driver, "out").readValuesToList()).containsExactly("good");
    }
  }

  @Test
  void aRecordThatIsGivenUpCanGoToATopic() {
    step("call", AsyncStepTest::refusing)
        .failuresTo("failed")
        .after(input)
        .to("out", Produced.with(LONG, TEXT));
    Topology topology = builder.build();
    try (TopologyTestDriver driver = driver(topology)) {
      assertThatThrownBy(() -> in(driver).pipeInput(1L, "bad"))
          .hasStackTraceContaining("AsyncStreams.withFailureTopics");
    }
    try (TopologyTestDriver driver = driver(AsyncStreams.withFailureTopics(topology))) {
      in(driver).pipeInput(1L, "bad");

      TestRecord<Long, String> failed = out(driver, "failed").readRecord();
      assertThat(KeyValue.pair(failed.key(), failed.value())).isEqualTo(KeyValue.pair(1L, "bad"));
      assertThat(failed.headers().lastHeader("penstock.cause").value())
          .asString(UTF_8)
          .isEqualTo("NoRetryException: unknown id");
      assertThat(out(driver, "out").isEmpty()).isTrue();
    }
  }

  @Test
  void aBatchWaitsForTheDriversClock() {
    BatchCall<String, String> call =
        items ->
            items.stream()
                .map(item -> BatchResult.of(item.value() + " of " + items.size()))
                .toList();
    AsyncStep.ioBatch("call", POLICY, Batch.of(50, ofMillis(100)), LONG, TEXT, call)
        .after(input)
        .to("out", Produced.with(LONG, TEXT));
    try (TopologyTestDriver driver = driver(builder.build())) {
      in(driver).pipeInput(1L, "a");
      in(driver).pipeInput(2L, "b");
      driver.advanceWallClockTime(ofMillis(100));

      assertThat(out(driver, "out").readValuesToList()).containsExactly("a of 2", "b of 2");
    }
  }

  @Test
  void settingsThatCannotGiveExactlyOnceAreRefused() {
    step("call", (value, context) -> value).after(input).to("out");
    settings.putAll(Map.of("application.id", "app", "bootstrap.servers", "127.0.0.1:1"));
    assertThatThrownBy(() -> new AsyncStreams(builder.build(), settings))
        .hasMessageContaining("processing.guarantee=exactly_once_v2, and not at_least_once");
    settings.putAll(Map.of("processing.guarantee", "exactly_once_v2", "group.protocol", "streams"));
    assertThatThrownBy(() -> new AsyncStreams(builder.build(), settings))
        .hasMessageContaining("group.protocol=classic");
  }

  private static String refusing(String value, CallContext context) {
    if (value.equals("bad")) {
      throw new NoRetryException("unknown id");
    }
    return value;
  }

  private static AsyncStep<Long, String, String> step(String name, Call<String, String> call) {
    return AsyncStep.io(name, POLICY, LONG, TEXT, call);
  }

  private TopologyTestDriver driver(Topology topology) {
    return new TopologyTestDriver(topology, settings, START);
  }

  private static TestInputTopic<Long, String> in(TopologyTestDriver driver) {
    return driver.createInputTopic("in", LONG.serializer(), TEXT.serializer());
  }

  private static TestOutputTopic<Long, String> out(TopologyTestDriver driver, String topic) {
    return driver.createOutputTopic(topic, LONG.deserializer(), TEXT.deserializer());
  }
}
