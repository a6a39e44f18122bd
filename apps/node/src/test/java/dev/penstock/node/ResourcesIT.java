package dev.penstock.node;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Topic;
import dev.penstock.testing.Ran;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesIT {
  @TempDir Path folder;

  @Test
  void whatPipesUseOutlivesThemAndWhatUsesPipesDoesNot() {
    Recorder application = new Recorder("close port");
    try (Node node = start(application)) {
      node.client().send("POST", "/api/pipelines/recorder/jobs", "x");
      await().atMost(ofMinutes(1)).until(() -> application.events.contains("call with pool"));
    }
    assertThat(String.join(", ", application.events))
        .isEqualTo(
            "open file, open pool, open port, start, call with pool,"
                + " close, close port, pipe stops, close pool, close file");
    assertThatThrownBy(application.pool::get).hasMessageContaining("pool, which is not open");
  }

  @ParameterizedTest
  @CsvSource({
    "open pool, 'open file, open pool, close file'",
    "open port, 'open file, open pool, open port, close pool, close file'",
    "start, 'open file, open pool, open port, start, close, close port, close pool, close file'"
  })
  void aFailedStartClosesExactlyWhatWasOpened(String failingStep, String expected) {
    Recorder application = new Recorder(failingStep);
    assertThatThrownBy(() -> start(application)).hasMessage(failingStep + " failed");
    assertThat(String.join(", ", application.events)).isEqualTo(expected);
  }

  @Test
  void resourcesOpenBeforeThePipesStartAndCloseIfThosePipesCannot() {
    Recorder application = new Recorder("pipes");
    assertThatThrownBy(() -> start(application)).hasMessageContaining("missing-topic");
    assertThat(application.events)
        .containsExactly("open file", "open pool", "close pool", "close file");
  }

  @Test
  void kafkaPlanOpensNothingAndRunNamesWhatItCannotOpen() {
    assertThat(Ran.penstock("kafka", "plan", "--apps=unopenable").result()).contains("kafka-acls");
    assertThatThrownBy(() -> Node.start(TestNodes.settings(folder, "apps=unopenable")))
        .isInstanceOf(Failure.class)
        .hasMessageContainingAll("Cannot open the ledger", "locked");
  }

  private Node start(Application application) {
    return Node.start(TestNodes.settings(folder, "partitions=1"), List.of(application));
  }

  /** Records each step of its life, and throws in one of them. */
  private static final class Recorder implements Application {
    final List<String> events = new CopyOnWriteArrayList<>();
    final Resource<String> file = Resource.beforePipes("file", setup -> open("file"), this::close);
    final Resource<String> pool = Resource.beforePipes("pool", setup -> open("pool"), this::close);
    final Resource<String> port = Resource.afterPipes("port", node -> open("port"), this::close);
    final String failingStep;

    Recorder(String failingStep) {
      this.failingStep = failingStep;
    }

    @Override
    public String name() {
      return "recorder";
    }

    @Override
    public List<Resource<?>> resources() {
      return List.of(port, file, pool);
    }

    @Override
    public List<Pipeline> pipelines(Setup setup) {
      Pipeline pipeline = Pipeline.named(name());
      pipeline
          .inlet("jobs", String.class, Serdes.String())
          .ioAsync("call", CallPolicy.unordered(ofMinutes(5)), (job, call) -> endlessCall())
          .outlet("results", Serdes.String());
      if (failingStep.equals("pipes")) {
        Topic<String> missing = Topic.existing("missing-topic", Serdes.String());
        pipeline.from("missing", missing).to(Topic.existing("missing-topic-too", Serdes.String()));
      }
      return List.of(pipeline);
    }

    @Override
    public void start(NodeContext node) {
      step("start");
    }

    @Override
    public void close() {
      step("close");
    }

    private void close(String name) {
      step("close " + name);
    }

    private String open(String name) {
      step("open " + name);
      return name;
    }

    /** A pipe that stops cancels the calls that it has in flight. */
    private CompletableFuture<String> endlessCall() {
      CompletableFuture<String> call = new CompletableFuture<>();
      var unused = call.whenComplete((result, cancelled) -> step("pipe stops"));
      step("call with " + pool.get());
      return call;
    }

    private void step(String step) {
      events.add(step);
      if (step.equals(failingStep)) {
        throw new Failure(step + " failed");
      }
    }
  }

  /** The services file names this application, so that a command can find it. */
  public static final class Unopenable implements Application {
    @Override
    public String name() {
      return "unopenable";
    }

    @Override
    public List<Resource<?>> resources() {
      return List.of(Resource.beforePipes("the ledger", Unopenable::open, unused -> {}));
    }

    @Override
    public List<Pipeline> pipelines(Setup setup) {
      return new Shop().pipelines(setup);
    }

    private static String open(Setup setup) throws IOException {
      throw new IOException("locked");
    }
  }
}
