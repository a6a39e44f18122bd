package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Kafka.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.state.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Pausing, limits and draining, on a real broker. */
class LiveControlIT {
  private final Kafka kafka = new Kafka();
  private final String in = kafka.topic("in", 4);
  private final String outTopic = kafka.topic("out", 1);
  private final Kafka.Reader out = kafka.read(outTopic);
  private final AtomicInteger calls = new AtomicInteger();

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void aChangeReachesEveryInstanceAndOutlastsThemAndOneHotPartitionGetsTheWholeRate() {
    Pipeline p = pipeline((value, call) -> value);
    PipeHost operator = kafka.start(kafka.options().onlySets(List.of()), p);
    try (PipeHost worker = kafka.start(kafka.options(), p)) {
      operator.pipe("call").pause().join();
      operator.pipe("call").setRatePerSecond(50).join();
      eventually()
          .until(
              () ->
                  worker
                      .pipe("call")
                      .settings()
                      .equals(new PipeControl.Settings(true, OptionalDouble.of(50), 64, true)));
    }
    IntStream.range(0, 2000)
        .forEach(i -> kafka.write(new ProducerRecord<>(in, 0, "k" + i, "v".getBytes(UTF_8))));
    kafka.start(kafka.options(), p);
    kafka.start(kafka.options(), p);
    eventually()
        .until(
            () ->
                operator.registry().stream()
                            .filter(
                                set ->
                                    set.partitions().size() == 2 && set.state().equals("running"))
                            .count()
                        == 2
                    && operator.registry().stream()
                            .mapToLong(set -> set.pipes().get(1).pending())
                            .sum()
                        == 2000);
    assertThat(calls).hasValue(0);
    assertThat(operator.registry())
        .allMatch(set -> set.pipes().get(1).waiting().equals(Optional.of("Paused by an operator")));

    Instant resumed = Instant.now();
    operator.pipe("call").resume().join();
    eventually().until(() -> rateShares().equals(List.of(0.0, 1.0)));
    out.atLeast(50);
    assertThat((long) calls.get())
        .isLessThanOrEqualTo(Duration.between(resumed, Instant.now()).toMillis() / 20 + 5);

    operator.pipe("call").resetLimits().join();
    assertThat(out.atLeast(2000)).hasSize(2000);
  }

  @Test
  void aCloseWaitsForTheCallsInFlightSoThatNoneIsMadeTwice() {
    CountDownLatch closing = new CountDownLatch(1);
    Pipeline p =
        pipeline(
            (value, call) -> {
              closing.await();
              return value;
            });
    IntStream.range(0, 40).forEach(i -> kafka.write(in, "k" + i % 20, "v" + i));
    PipeHost host = kafka.start(kafka.options().drainTimeout(Kafka.PATIENCE), p);
    eventually().until(() -> calls.get() == 20);

    Thread closer = new Thread(host::close);
    closer.start();
    eventually().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
    closing.countDown();
    eventually().until(() -> !closer.isAlive());
    assertThat(out.values(20)).hasSize(20);
    assertThat(calls).hasValue(20);

    kafka.start(kafka.options(), p);
    assertThat(out.values(40)).hasSize(40);
    assertThat(calls).hasValue(40);
  }

  @Test
  void aCallThatOutlastsTheDrainIsStoppedWithAWarning() {
    PipeHost host =
        kafka.start(
            kafka.options(),
            pipeline(
                (value, call) -> {
                  new CountDownLatch(1).await();
                  return value;
                }));
    kafka.write(in, "k", "v");
    eventually().until(() -> calls.get() == 1);

    try (Warnings warnings = new Warnings()) {
      host.close(ofMillis(100));
      assertThat(warnings.containing("Calls still in flight after 100 ms: 1")).hasSize(1);
    }
  }

  private Pipeline pipeline(Call<String, String> call) {
    Call<String, String> counted =
        (value, context) -> {
          calls.incrementAndGet();
          return call.call(value, context);
        };
    return Fixtures.pipeline(
        p ->
            p.from("source", Topic.existing(in, TEXT))
                .io("call", CallPolicy.orderedByKey(ofHours(1)), counted)
                .to(Topic.existing(outTopic, TEXT)));
  }

  /** Returns the shares of the rate that the running instances last announced, in rising order. */
  private List<Double> rateShares() {
    Map<String, Double> shares = new HashMap<>();
    try (KafkaClients clients = new KafkaClients(Kafka.settings(), "test")) {
      clients.read(
          clients.partitions(kafka.namespace + ".registry"),
          Map.of(),
          record -> {
            shares.compute(
                new String(record.key(), UTF_8),
                (instance, before) ->
                    record.value() == null
                        ? null
                        : Codec.HEARTBEAT.read(record.value()).getPipes().get(1).getRateShare());
            return true;
          });
    }
    return shares.values().stream().sorted().toList();
  }
}
