package dev.penstock.pipe;

import static dev.penstock.pipe.Kafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guarantees of async steps, with real processes. */
class AsyncStepCrashIT {
  private final Kafka kafka = new Kafka();
  @TempDir Path folder;

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void resultsOfTwoStepsAppearOnceAndInOrderAcrossKills() throws IOException {
    Path up = Files.createFile(folder.resolve("up"));
    String in = kafka.topic("in", 2);
    Kafka.Reader out = kafka.read(kafka.topic("out", 2));
    int batch = 4000;
    for (int round = 0; round < 3; round++) {
      ChildProcess app = StreamsApp.start(kafka, List.of(), "a", up);
      IntStream.range(round * batch, (round + 1) * batch)
          .forEach(i -> kafka.write(in, "k" + i % 100, String.valueOf(i)));
      if (round < 2) {
        out.atLeast(round * batch + 1);
        app.kill();
      }
    }
    out.atLeast(3 * batch);
    // These come after any repeat of their keys' earlier results.
    IntStream.range(3 * batch, 3 * batch + 100)
        .forEach(i -> kafka.write(in, "k" + i % 100, String.valueOf(i)));
    eventually()
        .until(
            () ->
                out.records().stream()
                        .filter(record -> Integer.parseInt(record.value()) >= 3 * batch)
                        .count()
                    == 100);

    assertThat(out.records().size()).isEqualTo(3 * batch + 100);
    assertThat(
            out.records().stream()
                .collect(
                    Collectors.groupingBy(
                        ConsumerRecord::key,
                        Collectors.mapping(
                            record -> Integer.valueOf(record.value()), Collectors.toList())))
                .values())
        .allSatisfy(values -> assertThat(values).isSorted().doesNotHaveDuplicates());
  }

  /**
   * The frozen instance has restored its calls and consumed nothing, so only the fence can stop its
   * commit.
   */
  @Test
  void anInstanceThatWasFrozenReplacedAndThawedAddsNoDuplicate() throws IOException {
    Path up = folder.resolve("up");
    Path release = folder.resolve("release");
    String in = kafka.topic("in", 1);
    Kafka.Reader out = kafka.read(kafka.topic("out", 1));
    IntStream.range(0, 100).forEach(i -> kafka.write(in, "k" + i, "v" + i));
    try (AsyncStreams first = start("stale", up)) {
      eventually()
          .until(
              () ->
                  first.state() == KafkaStreams.State.RUNNING
                      && kafka.committed(kafka.namespace) == 100);
    }

    ChildProcess stale =
        StreamsApp.start(
            kafka, List.of("-D" + Worker.HOLD_RESULTS_UNTIL + "=" + release), "stale", up);
    stale.awaitOutput("running 1");
    Files.createFile(up);
    stale.awaitOutput("holding").freeze();
    kafka.own(start("successor", up));
    out.atLeast(100);
    Files.createFile(release);
    stale.thaw();
    stale.awaitOutput("running 2");
    kafka.write(in, "last", "last");

    eventually().until(() -> out.values(101).contains("last"));
    assertThat(out.values(101)).hasSize(101).doesNotHaveDuplicates();
  }

  private AsyncStreams start(String instance, Path up) {
    AsyncStreams streams =
        new AsyncStreams(
            StreamsApp.topology(kafka.namespace, up),
            StreamsApp.settings(SharedBroker.bootstrapServers(), kafka.namespace, instance));
    streams.setDrainTimeout(Duration.ZERO);
    streams.start();
    return streams;
  }
}
