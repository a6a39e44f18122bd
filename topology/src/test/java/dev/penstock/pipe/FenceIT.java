package dev.penstock.pipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testing.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An instance restores pending calls and gets their results. Just before it writes them, it is
 * frozen until another instance has taken over and finished the same calls.
 */
class FenceIT {
  private static final int RECORDS = 100;

  private final Kafka kafka = new Kafka();
  @TempDir Path folder;

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  /**
   * Of the two fenced pipelines, one has committed offsets, and the other's are gone as if it had
   * never made any. The third runs in a process without the fence, to show that this test can fail.
   */
  @Test
  void anInstanceThatWasFrozenReplacedAndThawedAddsNoDuplicateButWouldWithoutTheFence()
      throws Exception {
    Path up = folder.resolve("up");
    List<String> names = List.of("committed", "uncommitted", "unfenced");
    Pipeline[] pipelines =
        names.stream()
            .map(name -> Worker.pipeline(kafka.namespace, name, Worker.Down.HANGS, up))
            .toArray(Pipeline[]::new);
    List<Kafka.Reader> outs = new ArrayList<>();
    for (String name : names) {
      String in = kafka.topic(name, 1);
      outs.add(kafka.read(kafka.topic(name + "-out", 1)));
      IntStream.range(0, RECORDS).forEach(i -> kafka.write(in, "k" + i, "v" + i));
    }
    try (PipeHost first = kafka.start(kafka.options(), pipelines)) {
      names.forEach(name -> Kafka.awaitEntries(first, name + ".call.pending", RECORDS));
    }
    forgetOffsets("uncommitted");
    forgetOffsets("unfenced");

    Path release = folder.resolve("release");
    List<String> holding = List.of("-D" + Worker.HOLD_RESULTS_UNTIL + "=" + release);
    List<ChildProcess> stale =
        List.of(
            Worker.start(
                kafka, holding, "", "stale", Worker.Down.HANGS, up, "committed", "uncommitted"),
            Worker.start(
                kafka,
                holding,
                compileWithoutFence() + File.pathSeparator,
                "stale",
                Worker.Down.HANGS,
                up,
                "unfenced"));
    stale.forEach(process -> process.awaitOutput("ready"));
    Files.createFile(up);
    stale.get(0).awaitOutput("holding committed").awaitOutput("holding uncommitted").freeze();
    stale.get(1).awaitOutput("holding unfenced").freeze();
    PipeHost successor = kafka.start(kafka.options(), pipelines);
    outs.forEach(out -> out.atLeast(RECORDS));
    Files.createFile(release);
    Instant thawed = Instant.now();
    stale.forEach(ChildProcess::thaw);

    // A standby shows that the thawed instance has joined again. Kafka Streams may give it either
    // role, and the successor the other.
    Kafka.eventually()
        .until(
            () ->
                successor.registry().stream()
                    .filter(set -> set.seen().isAfter(thawed))
                    .filter(set -> set.state().equals("running") && set.backlog() == 0)
                    .toList(),
            settled ->
                settled.size() == 2 * names.size()
                    && settled.stream().filter(set -> !set.standbyPartitions().isEmpty()).count()
                        == names.size());
    assertThat(outs.get(0).values(RECORDS)).hasSize(RECORDS).doesNotHaveDuplicates();
    assertThat(outs.get(1).values(RECORDS)).hasSize(RECORDS).doesNotHaveDuplicates();
    assertThat(outs.get(2).values(RECORDS)).hasSizeGreaterThan(RECORDS);
  }

  private void forgetOffsets(String name) throws Exception {
    TopicPartition input = new TopicPartition(kafka.namespace + "-" + name, 0);
    kafka.admin.deleteRecords(Map.of(input, RecordsToDelete.beforeOffset(RECORDS))).all().get();
    kafka.admin.deleteConsumerGroups(List.of(kafka.namespace + "." + name + ".source")).all().get();
  }

  /**
   * Returns a folder with a producer that adds no offset, so the product needs no switch for it.
   */
  private Path compileWithoutFence() throws IOException {
    String source =
        Files.readString(
            Path.of("src/main/java/dev/penstock/pipe/internal/streams/FencedProducer.java"));
    String fence = "offsets.isEmpty() ? unchangedOffset() : ";
    assertThat(source).containsOnlyOnce(fence);
    Path copy = Files.writeString(folder.resolve("FencedProducer.java"), source.replace(fence, ""));
    Path classes = folder.resolve("classes");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    "-d",
                    classes.toString(),
                    copy.toString()))
        .isZero();
    return classes;
  }
}
