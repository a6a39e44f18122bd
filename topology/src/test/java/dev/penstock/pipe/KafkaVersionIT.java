package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testing.ChildProcess;
import java.io.File;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts a pipeline with real Kafka jars that are too old. */
class KafkaVersionIT {
  @ParameterizedTest
  @ValueSource(strings = {"3.9.1", "4.1.2"})
  void anOlderKafkaStreamsIsRefusedWithTheVersionThatIsNeeded(String version) {
    String classPath =
        System.getProperty("java.class.path")
            .replaceAll(
                "[^%s]*(kafka-(streams|clients))-[\\d.]+jar".formatted(File.pathSeparator),
                "target/old-kafka/$1-" + version + ".jar");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ChildProcess process =
        ChildProcess.start(new ProcessBuilder(java, "-cp", classPath, Start.class.getName()));

    assertThat(process.awaitExit()).isOne();
    assertThat(process.output())
        .contains(
            "needs kafka-streams 4.4.0 or later, but the class path has " + version,
            "Spring Boot",
            "kafka.version");
  }

  /** Is refused before it connects to anything. */
  static final class Start {
    private Start() {}

    public static void main(String[] arguments) {
      Pipeline p = Pipeline.named("p");
      p.from("source", IN)
          .io("call", CallPolicy.unordered(ofSeconds(1)), (value, call) -> value)
          .to(OUT);
      p.start(new Properties());
    }
  }
}
