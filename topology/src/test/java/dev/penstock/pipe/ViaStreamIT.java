package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.pipe.testkit.PipelineTester;
import dev.penstock.pipe.testkit.Received;
import dev.penstock.serdes.JsonSerdes;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The user's Streams DSL code, inside a set. */
class ViaStreamIT {
  /** Refuses a value that is not a number. */
  private static final Serde<Integer> PRICE = JsonSerdes.of(Integer.class);

  private final Kafka kafka = new Kafka();
  private final String orders = kafka.topic("orders", 4);
  private final String prices = kafka.topic("prices", 4, Map.of("cleanup.policy", "compact"));
  private final String out = kafka.topic("out", 1);

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void aTableJoinMissesNothingOnAColdStartAndAMalformedRecordIsADeadLetter() {
    kafka.write(prices, "broken", "not a number");
    // The table is many times longer than one fetch, and the keys that are joined are at its end.
    IntStream.range(0, 20_000).forEach(i -> kafka.write(prices, "filler" + i % 100, "0"));
    IntStream.range(0, 1000).forEach(i -> kafka.write(prices, "k" + i, "5"));
    kafka.flush();
    long later = System.currentTimeMillis() + 1;
    IntStream.range(0, 1000)
        .forEach(
            i ->
                kafka.write(
                    new ProducerRecord<>(orders, null, later, "k" + i, "order".getBytes(UTF_8))));
    kafka.flush();

    PipeHost host =
        kafka.start(
            kafka.options(
                Map.of(
                    "max.partition.fetch.bytes",
                    1024,
                    "max.poll.records",
                    20,
                    "default.deserialization.exception.handler",
                    LogAndContinueExceptionHandler.class.getName())),
            tableJoin());

    assertThat(kafka.read(out).values(1000)).containsOnly("order 5");
    DeadLetter letter = Kafka.deadLetters(host, 1).get(0);
    assertThat(letter)
        .extracting(DeadLetter::pipe, DeadLetter::key)
        .containsExactly("joined", "broken");
    assertThat(letter.cause()).contains("Not a Integer", prices);
    assertThat(kafka.read(kafka.namespace + ".dead-letters").atLeast(1)).hasSize(1);
  }

  @Test
  void aMalformedRecordInAGlobalTableIsADeadLetterWhetherItComesBeforeOrAfterTheStart() {
    kafka.write(prices, "before", "not a number");
    kafka.write(prices, "good", "5");
    kafka.flush();
    PipeHost host =
        kafka.start(
            kafka.options(),
            joining(
                (stream, builder) ->
                    stream.leftJoin(
                        builder.globalTable(prices, Consumed.with(TEXT, PRICE)),
                        (key, order) -> key,
                        (order, price) -> order + " " + price)));

    kafka.write(prices, "after", "not a number");
    kafka.write(orders, "before", "order");
    kafka.write(orders, "good", "order");

    assertThat(kafka.read(out).values(1)).containsExactly("order 5");
    assertThat(Kafka.deadLetters(host, 2))
        .extracting(DeadLetter::key)
        .containsExactlyInAnyOrder("before", "after");
  }

  @Test
  void theTesterFeedsTheSameTableAndMakesTheSameDeadLetter() {
    try (PipelineTester t = PipelineTester.withPartitions(4, tableJoin())) {
      t.send(Topic.existing(prices, TEXT), "broken", "not a number");
      t.send(Topic.existing(prices, PRICE), "k", 5);
      t.send(Topic.existing(orders, TEXT), "k", "order");

      assertThat(t.read(Topic.existing(out, TEXT)))
          .extracting(Received::value)
          .containsExactly("order 5");
      assertThat(t.deadLetters()).extracting(DeadLetter::key).containsExactly("broken");
      assertThat(t.replay(DeadLetters.Selection.all())).isZero();
      assertThat(t.deadLetters()).hasSize(1);
    }
  }

  @Test
  void anEditThatRenumbersAStoreIsRefusedUntilTheStoreIsNamed() {
    Kafka.Reader results = kafka.read(out);
    kafka.write(prices, "k", "5");
    kafka.flush();
    try (PipeHost host = kafka.start(kafka.options(), tableJoin())) {
      kafka.write(orders, "k", "first");
      results.atLeast(1);
    }
    Function<String, Pipeline> edited =
        store ->
            joining(
                (stream, builder) ->
                    stream
                        .filter((key, order) -> !order.isEmpty())
                        .leftJoin(
                            builder.table(
                                prices, Consumed.with(TEXT, PRICE), Materialized.as(store)),
                            (order, price) -> order + " " + price,
                            Joined.with(TEXT, TEXT, PRICE)));

    String refusal =
        catchThrowable(() -> kafka.start(kafka.options(), edited.apply("another"))).getMessage();
    Matcher advice = Pattern.compile("Materialized.as\\(\"(.*?)\"").matcher(refusal);
    assertThat(advice.find()).as(refusal).isTrue();

    kafka.start(kafka.options(), edited.apply(advice.group(1)));
    kafka.write(orders, "k", "second");
    assertThat(results.values(2)).containsExactly("first 5", "second 5");
  }

  private Pipeline tableJoin() {
    return joining(
        (stream, builder) ->
            stream.leftJoin(
                builder.table(prices, Consumed.with(TEXT, PRICE)),
                (order, price) -> order + " " + price,
                Joined.with(TEXT, TEXT, PRICE)));
  }

  private Pipeline joining(
      BiFunction<KStream<String, String>, StreamsBuilder, KStream<String, String>> join) {
    return Fixtures.pipeline(
        p ->
            p.from("source", Topic.existing(orders, TEXT))
                .viaStream("joined", TEXT, join)
                .to(Topic.existing(out, TEXT)));
  }
}
