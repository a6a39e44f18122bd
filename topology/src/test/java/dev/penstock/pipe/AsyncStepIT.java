package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Kafka.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.testing.SharedBroker;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Async steps in a user's own application, on a real broker. */
class AsyncStepIT {
  private static final CallPolicy<String> POLICY = CallPolicy.orderedByKey(ofHours(1));
  private static final Duration GRACE = ofSeconds(30);

  private final Kafka kafka = new Kafka();
  private final String in = kafka.topic("in", 2);
  private final String outTopic = kafka.topic("out", 2);
  private final Kafka.Reader out = kafka.read(outTopic);
  private final Properties settings =
      StreamsApp.settings(SharedBroker.bootstrapServers(), kafka.namespace, "a");
  private final MeterRegistry meters = new SimpleMeterRegistry();

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void addedToARunningApplicationItKeepsUnnamedStoresAndAddsNoRepartition() throws Exception {
    String payments = kafka.topic("payments", 2);
    AsyncStep<String, String, String> step =
        step((value, call) -> value.toUpperCase(Locale.ROOT))
            .withinGrace(GRACE)
            .failuresTo(kafka.topic("failed", 1));
    try (KafkaStreams before =
        new KafkaStreams(
            joinAndReduce(payments, orders -> orders.mapValues(value -> value)), settings)) {
      before.start();
      kafka.write(in, "a", "first");
      kafka.write(payments, "a", "paid");
      out.atLeast(1);
    }
    Set<String> topics = ownTopics();

    assertThatThrownBy(() -> start(joinAndReduce(payments, step::after)))
        .hasMessageContainingAll("its state would be lost", "mapValues(value -> value)");
    start(joinAndReduce(payments, orders -> step.after(orders.mapValues(value -> value))));
    kafka.write(in, "a", "second");

    assertThat(out.values(2)).containsExactly("first+paid", "first+paid,SECOND+paid");
    topics.add(kafka.namespace + "-call-calls-changelog");
    assertThat(ownTopics()).isEqualTo(topics);
  }

  /**
   * Without the horizon, the payments would all be read, and expire, while the first calls are
   * made.
   */
  @Test
  void aWindowedJoinMissesNothingOfABacklogThatSpansManyTimesItsGrace() {
    String payments = kafka.topic("payments", 2);
    int count = 600;
    long first = System.currentTimeMillis() - ofHours(1).toMillis();
    for (int i = 0; i < count; i++) {
      kafka.write(
          new ProducerRecord<>(in, null, first + i * 1000L, "k" + i, "order".getBytes(UTF_8)));
      kafka.write(
          new ProducerRecord<>(
              payments, null, first + i * 1000L + 500, "k" + i, "paid".getBytes(UTF_8)));
    }
    kafka.flush();
    AsyncStep<String, String, String> step =
        step(
            (value, call) ->
                call.key().endsWith("00") && call.attempt() == 1
                    ? Fixtures.failing("!", new AtomicBoolean(true))
                    : value);
    assertThat(failureOf(new AsyncStreams(joinAndReduce(payments, step::after), settings)))
        .hasStackTraceContaining("withinGrace(...)");

    start(joinAndReduce(payments, step.withinGrace(GRACE)::after));

    assertThat(out.values(count)).hasSize(count).containsOnly("order+paid");
    assertThat(meters.get("penstock.pipe.late.results").functionCounter().count()).isZero();
  }

  @Test
  void aMergeBeforeAWindowAndAVersionedTableNeedAGraceAndAGraceThatIsTooLongIsNamed() {
    String others = kafka.topic("others", 2);
    AsyncStep<String, String, String> step = step((value, call) -> value);
    Function<AsyncStep<String, String, String>, Topology> merged =
        given -> {
          StreamsBuilder builder = new StreamsBuilder();
          given
              .after(source(builder))
              .merge(builder.stream(others, Consumed.with(TEXT, TEXT)))
              .groupByKey(Grouped.with(TEXT, TEXT))
              .windowedBy(TimeWindows.ofSizeAndGrace(ofSeconds(10), GRACE))
              .count(Materialized.as("counts"));
          return builder.build();
        };
    Function<KeyValueBytesStoreSupplier, Topology> lookedUp =
        store -> {
          StreamsBuilder builder = new StreamsBuilder();
          step.after(source(builder))
              .join(
                  builder.table(others, Consumed.with(TEXT, TEXT), Materialized.as(store)),
                  (order, row) -> row,
                  Joined.with(TEXT, TEXT, TEXT))
              .to(outTopic, Produced.with(TEXT, TEXT));
          return builder.build();
        };
    assertThat(failureOf(new AsyncStreams(merged.apply(step), settings)))
        .hasStackTraceContaining("withinGrace(...)");
    settings.put("application.id", kafka.namespace + "versioned");
    assertThat(
            failureOf(
                new AsyncStreams(
                    lookedUp.apply(Stores.persistentVersionedKeyValueStore("versions", GRACE)),
                    settings)))
        .hasStackTraceContaining("withinGrace(...)");

    settings.put("application.id", kafka.namespace + "plain");
    try (AsyncStreams plainTable = start(lookedUp.apply(Stores.persistentKeyValueStore("rows")))) {
      eventually().until(() -> plainTable.state() == KafkaStreams.State.RUNNING);
    }
    settings.put("application.id", kafka.namespace + "merged");
    try (Warnings warnings = new Warnings()) {
      start(merged.apply(step.withinGrace(ofMinutes(10))));
      eventually()
          .until(
              () ->
                  !warnings
                      .containing("the store counts after it keeps records for only PT40S")
                      .isEmpty());
    }
  }

  @Test
  void aWindowWithNoGraceLosesNoRecordToASlowCall() {
    long first = System.currentTimeMillis() / 60_000 * 60_000 - ofHours(1).toMillis();
    IntStream.range(0, 60)
        .forEach(
            i ->
                kafka.write(
                    new ProducerRecord<>(
                        in, 0, first + i * 60_000L, "k" + i, "v".getBytes(UTF_8))));
    StreamsBuilder builder = new StreamsBuilder();
    step((value, call) ->
            call.key().equals("k0") && call.attempt() == 1
                ? Fixtures.failing("!", new AtomicBoolean(true))
                : value)
        .after(source(builder))
        .groupByKey(Grouped.with(TEXT, TEXT))
        .windowedBy(TimeWindows.ofSizeWithNoGrace(ofMinutes(1)))
        .count()
        .toStream((window, count) -> window.key())
        .mapValues(String::valueOf)
        .to(outTopic, Produced.with(TEXT, TEXT));
    start(builder.build());

    assertThat(out.values(60)).hasSize(60).containsOnly("1");
  }

  @Test
  void aFullStepPausesItsInputSaysWhyAndCannotBeRenamedWhileRecordsWait() {
    AtomicBoolean down = new AtomicBoolean(true);
    Call<String, String> call =
        (value, context) -> {
          if (down.get()) {
            throw new ConnectException("refused");
          }
          return value;
        };
    CallPolicy<String> policy =
        POLICY.maxPending(100, 1 << 20).backoff(ofMillis(10), ofMillis(100)).ratePerSecond(100_000);
    settings.put("max.poll.records", 50);
    settings.put("request.timeout.ms", "30000");
    IntStream.range(0, 2000).forEach(i -> kafka.write(in, "k" + i, "v"));
    try (AsyncStreams streams = start(through(AsyncStep.io("call", policy, TEXT, TEXT, call)))) {
      eventually()
          .until(
              () ->
                  kafka.committed(kafka.namespace) >= 200
                      && streams.waitingSteps().getOrDefault("call", "").contains("refused"));
      double retries = meters.get("penstock.pipe.retries").functionCounter().count();
      eventually()
          .until(
              () -> meters.get("penstock.pipe.retries").functionCounter().count() > retries + 10);
      assertThat(meters.get("penstock.pipe.pending").gauge().value()).isBetween(200.0, 300.0);
    }
    assertThatThrownBy(() -> start(through(AsyncStep.io("renamed", policy, TEXT, TEXT, call))))
        .hasMessageContaining("no longer has the async step 'call'");

    down.set(false);
    start(through(AsyncStep.io("call", policy, TEXT, TEXT, call)));
    assertThat(out.atLeast(2000))
        .extracting(ConsumerRecord::key)
        .hasSize(2000)
        .doesNotHaveDuplicates();
  }

  @Test
  void aCloseLetsTheCallsInFlightCommitAndFailuresGoToTheirTopic() {
    String failedTopic = kafka.topic("failed", 1);
    AtomicInteger calls = new AtomicInteger();
    CountDownLatch closing = new CountDownLatch(1);
    Call<String, String> call =
        (value, context) -> {
          calls.incrementAndGet();
          closing.await();
          if (value.equals("v0")) {
            throw new NoRetryException("unknown id");
          }
          return value;
        };
    IntStream.range(0, 20).forEach(i -> kafka.write(in, "k" + i, "v" + i));
    AsyncStreams streams = start(through(step(call).failuresTo(failedTopic)));
    streams.setDrainTimeout(Kafka.PATIENCE);
    eventually().until(() -> calls.get() == 20);

    Thread closer = new Thread(streams::close);
    closer.start();
    eventually().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
    closing.countDown();
    eventually().until(() -> !closer.isAlive());

    assertThat(out.values(19)).hasSize(19);
    assertThat(kafka.read(failedTopic).values(1)).containsExactly("v0");
  }

  @Test
  void plainKafkaStreamsIsRefused() {
    assertThat(failureOf(new KafkaStreams(through(step((value, call) -> value)), settings)))
        .hasStackTraceContaining("new AsyncStreams(...)");
  }

  private static AsyncStep<String, String, String> step(Call<String, String> call) {
    return AsyncStep.io("call", POLICY, TEXT, TEXT, call);
  }

  private KStream<String, String> source(StreamsBuilder builder) {
    return builder.stream(in, Consumed.with(TEXT, TEXT));
  }

  private Topology through(AsyncStep<String, String, String> step) {
    StreamsBuilder builder = new StreamsBuilder();
    step.after(source(builder)).to(outTopic, Produced.with(TEXT, TEXT));
    return builder.build();
  }

  /** Returns an application that names none of its stores. */
  private Topology joinAndReduce(String payments, UnaryOperator<KStream<String, String>> enrich) {
    StreamsBuilder builder = new StreamsBuilder();
    enrich
        .apply(source(builder))
        .join(
            builder.stream(payments, Consumed.with(TEXT, TEXT)),
            (order, payment) -> order + "+" + payment,
            JoinWindows.ofTimeDifferenceAndGrace(ofMinutes(2), GRACE),
            StreamJoined.with(TEXT, TEXT, TEXT))
        .groupByKey(Grouped.with(TEXT, TEXT))
        .reduce((all, next) -> all + "," + next)
        .toStream()
        .to(outTopic, Produced.with(TEXT, TEXT));
    return builder.build();
  }

  private AsyncStreams start(Topology topology) {
    AsyncStreams streams =
        kafka.own(new AsyncStreams(topology, settings, meters, ObservationRegistry.NOOP));
    streams.start();
    return streams;
  }

  private static Throwable failureOf(KafkaStreams streams) {
    try (streams) {
      CompletableFuture<Throwable> failure = new CompletableFuture<>();
      streams.setUncaughtExceptionHandler(
          cause -> {
            failure.complete(cause);
            return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
          });
      streams.start();
      eventually().until(() -> streams.state() == KafkaStreams.State.ERROR);
      return failure.join();
    }
  }

  private Set<String> ownTopics() throws Exception {
    return kafka.admin.listTopics().names().get().stream()
        .filter(topic -> topic.startsWith(kafka.namespace))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
