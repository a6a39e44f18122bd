package dev.penstock.pipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Pipelines between a user's existing topics, in the user's process. */
class OwnTopicsIT {
  private static final Serde<String> TEXT = Serdes.String();

  private final Kafka kafka = new Kafka();

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void whatKafkaWouldRefuseBecomesADeadLetterAndTheSetGoesOn() {
    String in = kafka.topic("in", 3, Map.of("max.message.bytes", "8000000"));
    String out =
        kafka.topic("out", 2, Map.of("max.message.bytes", "10000", "cleanup.policy", "compact"));
    Pipeline p = Pipeline.named("p");
    p.from("source", Topic.existing(in, TEXT))
        .to(Topic.existing(out, TEXT).routed(Route.toPartition(v -> v.equals("astray") ? 7 : 1)));
    MeterRegistry meters = new SimpleMeterRegistry();
    PipeHost host = kafka.start(kafka.options().meterRegistry(meters), p);
    kafka.write(in, "k", "x".repeat(20_000));
    kafka.write(in, "k", "x".repeat(5_000_000));
    kafka.write(in, null, "keyless");
    kafka.write(in, "k", "astray");
    ProducerRecord<String, byte[]> good = new ProducerRecord<>(in, "k", "good".getBytes(UTF_8));
    good.headers().add("trace", new byte[] {7});
    kafka.write(good);

    ConsumerRecord<String, String> written = kafka.read(out).atLeast(1).get(0);
    assertThat(written)
        .extracting(ConsumerRecord::key, ConsumerRecord::value, ConsumerRecord::partition)
        .containsExactly("k", "good", 1);
    assertThat(written.headers()).extracting(Header::key).containsExactly("trace");
    Kafka.eventually()
        .untilAsserted(
            () ->
                assertThat(
                        host.deadLetters().list(DeadLetters.Selection.all(), "", 10).join().items())
                    .extracting(DeadLetter::cause)
                    .satisfiesExactlyInAnyOrder(
                        cause -> assertThat(cause).contains("20,001 bytes is too large"),
                        cause -> assertThat(cause).contains("too large to keep here", in),
                        cause ->
                            assertThat(cause).contains("no key cannot go to the compacted topic"),
                        cause -> assertThat(cause).contains("has no partition 7")));
    assertThat(kafka.read(kafka.namespace + ".dead-letters").atLeast(4)).hasSize(4);
    assertThat(meters.get("penstock.pipe.dead.letters").functionCounter().count()).isEqualTo(4);

    assertThat(host.deadLetters().discard(DeadLetters.Selection.all()).join()).isEqualTo(4);
    Kafka.eventually()
        .until(
            () ->
                host.deadLetters()
                    .list(DeadLetters.Selection.all(), "", 10)
                    .join()
                    .items()
                    .isEmpty());
  }

  @Test
  void aBlockingCallThatTimesOutIsInterruptedAndADeadlineFiresOnAnIdlePartition() {
    String in = kafka.topic("in", 1);
    String out = kafka.topic("out", 1);
    AtomicReference<Thread> interrupted = new AtomicReference<>();
    Call<String, String> slowAtFirst =
        (value, call) -> {
          try {
            new CountDownLatch(call.attempt() == 1 ? 1 : 0).await();
          } catch (InterruptedException e) {
            interrupted.set(Thread.currentThread());
            throw e;
          }
          return value;
        };
    Pipeline p = Pipeline.named("p");
    p.from("source", Topic.existing(in, TEXT))
        .io("call", CallPolicy.orderedByKey(ofMillis(300)), slowAtFirst)
        .storedAs(TEXT)
        .merge("pair", Merge.reducing("", String::concat).whenCount(v -> 2).orAfter(ofMillis(300)))
        .to(Topic.existing(out, TEXT));
    kafka.start(kafka.options(), p);
    kafka.write(in, "k", "alone");

    ConsumerRecord<String, String> result = kafka.read(out).atLeast(1).get(0);
    assertThat(result.value()).isEqualTo("alone");
    assertThat(result.headers().lastHeader("penstock.merge.reason").value())
        .asString()
        .isEqualTo("deadline");
    assertThat(interrupted.get().toString())
        .contains(Runtime.version().feature() >= 21 ? "VirtualThread" : "penstock-io");
  }

  @Test
  void aDeadlineWaitsWhileTheMergeIsBehindOnItsInput() {
    String in = kafka.topic("in", 1);
    String out = kafka.topic("out", 1);
    kafka.write(in, "pair", "a");
    IntStream.range(0, 30_000).forEach(i -> kafka.write(in, "other", "-"));
    kafka.write(in, "pair", "b");
    kafka.flush();
    Pipeline p = Pipeline.named("p");
    p.from("source", Topic.existing(in, TEXT))
        .filter("letters", v -> !v.equals("-"))
        .merge("pair", Merge.reducing("", String::concat).whenCount(v -> 2).orAfter(ofMillis(1)))
        .to(Topic.existing(out, TEXT));
    kafka.start(kafka.options(), p);

    assertThat(kafka.read(out).values(1)).containsExactly("ab");
  }

  @Test
  void aMissingTopicIsNamedAndNotCreated() {
    Pipeline p = Pipeline.named("p");
    p.from("source", Topic.existing("no-such-topic", TEXT)).map("same", v -> v);

    assertThatThrownBy(() -> kafka.start(kafka.options(), p))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("'no-such-topic' does not exist");
  }
}
