package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Full call pipes pause their input, and nothing gets stuck. */
class BackPressureIT {
  private final Kafka kafka = new Kafka();
  private final String out = kafka.topic("out", 1);
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final CompletableFuture<Void> calleeUp = new CompletableFuture<>();
  private final AsyncCall<String, String> echo = (value, call) -> calleeUp.thenApply(up -> value);

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void aFewLargeRecordsCloseTheGateByTheirBytes() {
    String in = kafka.topic("in", 1);
    IntStream.range(0, 100).forEach(i -> kafka.write(in, "k" + i, "x".repeat(10_000)));
    kafka.flush();
    CallPolicy<String> policy = CallPolicy.<String>unordered(ofHours(1)).maxPending(10_000, 95_000);
    PipeHost host =
        start(
            p ->
                p.from("source", Topic.existing(in, TEXT))
                    .ioAsync("call", policy, echo)
                    .to(Topic.existing(out, TEXT)));

    awaitPaused("source");
    Kafka.awaitEntries(host, "p.call.pending", 10);
    Kafka.eventually().until(() -> meters.get("penstock.set.lag").gauge().value() == 90);

    calleeUp.complete(null);
    assertThat(kafka.read(out).values(100)).hasSize(100);
  }

  /** Calls end whatever the input does, and their results go to Kafka, which is never full. */
  @Test
  void aCycleInWhichEverySetIsPausedStillDrains() {
    Exchange<String> ping = Exchange.of("p", "ping", TEXT, Route.byKey());
    Exchange<String> pong = Exchange.of("p", "pong", TEXT, Route.byKey());
    CallPolicy<String> policy = CallPolicy.<String>unordered(ofHours(1)).maxPending(4, 1 << 20);
    PipeHost host =
        start(
            p -> {
              p.readShared(ping).ioAsync("first", policy, echo).to(pong);
              Flow.Branches<String> laps =
                  p.readShared(pong)
                      .ioAsync("second", policy, echo)
                      .map("lap", value -> value + "+")
                      .branch("done", value -> value.endsWith("+++"));
              laps.matching().to(Topic.existing(out, TEXT));
              laps.others().to(ping);
            });
    IntStream.range(0, 20)
        .forEach(i -> host.send(i % 2 == 0 ? ping : pong, "k" + i, "v" + i).join());
    awaitPaused("ping");
    awaitPaused("pong");

    calleeUp.complete(null);
    assertThat(kafka.read(out).values(20)).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void twoStreamThreadsShareThePipesConcurrencyAndKeepEachKeysOrder() {
    String in = kafka.topic("in", 4);
    Set<Thread> streamThreads = ConcurrentHashMap.newKeySet();
    AtomicInteger running = new AtomicInteger();
    AtomicInteger mostRunning = new AtomicInteger();
    Call<String, String> counted =
        (value, call) -> {
          mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
          calleeUp.get();
          running.decrementAndGet();
          return value;
        };
    kafka.start(
        kafka.options(Map.of("num.stream.threads", 2)).instanceId("one").meterRegistry(meters),
        Fixtures.pipeline(
            p ->
                p.from("source", Topic.existing(in, TEXT))
                    .map(
                        "note-thread",
                        value -> {
                          streamThreads.add(Thread.currentThread());
                          return value;
                        })
                    .storedAs(TEXT)
                    .io(
                        "call",
                        CallPolicy.<String>orderedByKey(ofHours(1))
                            .concurrency(3)
                            .maxPending(200, 1 << 20),
                        counted)
                    .to(Topic.existing(out, TEXT))));
    IntStream.range(0, 2000)
        .forEach(
            i ->
                kafka.write(
                    new ProducerRecord<>(
                        in, i % 4, "k" + i % 40, "%04d".formatted(i).getBytes(UTF_8))));
    Kafka.eventually()
        .until(
            () ->
                meters.get("penstock.set.paused.partitions").gauge().value() == 4
                    && running.get() == 3);

    calleeUp.complete(null);
    List<ConsumerRecord<String, String>> results = kafka.read(out).atLeast(2000);
    assertThat(streamThreads).hasSize(2);
    assertThat(mostRunning).hasValue(3);
    assertThat(
            results.stream()
                .collect(
                    Collectors.groupingBy(
                        ConsumerRecord::key,
                        Collectors.mapping(ConsumerRecord::value, Collectors.toList())))
                .values())
        .hasSize(40)
        .allSatisfy(values -> assertThat(values).hasSize(50).isSorted().doesNotHaveDuplicates());
  }

  /** Polls of one record let the gate close exactly at its limit. */
  private PipeHost start(Consumer<Pipeline> pipes) {
    return kafka.start(
        kafka.options(Map.of("max.poll.records", 1)).partitions(1).meterRegistry(meters),
        Fixtures.pipeline(pipes));
  }

  private void awaitPaused(String set) {
    Kafka.eventually()
        .until(
            () ->
                meters.get("penstock.set.paused.partitions").tag("set", set).gauge().value() == 1);
  }
}
