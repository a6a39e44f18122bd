package dev.penstock.pipe;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.SharedBroker;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/**
 * A process for tests to kill and freeze. Its callee is a file: calls fail, or hang, until the file
 * exists.
 */
final class Worker {
  private static final Serde<String> TEXT = Serdes.String();

  /**
   * A system property. The stream thread holds its first result until the file that it names
   * exists.
   */
  static final String HOLD_RESULTS_UNTIL = "worker.hold.results.until";

  private Worker() {}

  /** What the callee does until its file exists. */
  enum Down {
    HANGS,
    REFUSES
  }

  /** Returns a pipeline from the topic {@code <namespace>-<name>} to that with {@code -out}. */
  static Pipeline pipeline(String namespace, String name, Down down, Path up) {
    AtomicBoolean seenUp = new AtomicBoolean();
    Call<String, String> call =
        (value, context) -> {
          while (!seenUp.get() && !Files.exists(up)) {
            if (down == Down.REFUSES) {
              throw new IOException("The callee is down");
            }
            Thread.sleep(10);
          }
          seenUp.set(true);
          return value;
        };
    CallPolicy<String> policy =
        CallPolicy.<String>orderedByKey(ofHours(1))
            .concurrency(100)
            .maxPending(10_000, 64 << 20)
            .attempts(Integer.MAX_VALUE)
            .backoff(ofSeconds(1), ofSeconds(4));
    Pipeline p = Pipeline.named(name);
    p.from("source", Topic.existing(namespace + "-" + name, TEXT))
        .io("call", policy, call)
        .map("hold", value -> hold(name, value))
        .to(Topic.existing(namespace + "-" + name + "-out", TEXT));
    return p;
  }

  static ChildProcess start(Kafka kafka, String id, Down down, Path up, String... pipelines) {
    return start(kafka, List.of(), "", id, down, up, pipelines);
  }

  /** Starts a worker with more JVM options, and with a text put before its class path. */
  static ChildProcess start(
      Kafka kafka,
      List<String> options,
      String classPathPrefix,
      String id,
      Down down,
      Path up,
      String... pipelines) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                SharedBroker.bootstrapServers(), kafka.namespace, id, down.name(), up.toString()));
    arguments.addAll(List.of(pipelines));
    List<String> jvm = new ArrayList<>(ChildProcess.QUICK_START);
    jvm.addAll(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
    jvm.addAll(options);
    ProcessBuilder command =
        ChildProcess.plainJavaCommand(
            jvm, Worker.class.getName(), arguments.toArray(String[]::new));
    String classPath = System.getProperty("java.class.path");
    command
        .command()
        .replaceAll(word -> word.equals(classPath) ? classPathPrefix + classPath : word);
    return kafka.own(ChildProcess.start(command));
  }

  static String hold(String pipeline, String value) {
    String until = System.getProperty(HOLD_RESULTS_UNTIL);
    if (until != null && !Files.exists(Path.of(until))) {
      System.out.println("holding " + pipeline);
      Kafka.eventually().until(() -> Files.exists(Path.of(until)));
    }
    return value;
  }

  public static void main(String[] arguments) throws InterruptedException {
    String namespace = arguments[1];
    MeterRegistry meters = new SimpleMeterRegistry();
    HostOptions options =
        HostOptions.of(Map.of("bootstrap.servers", arguments[0]))
            .namespace(namespace)
            .instanceId(arguments[2])
            .drainTimeout(Duration.ZERO)
            .stateFolder(Path.of("target", "state", namespace + arguments[2]))
            .meterRegistry(meters);
    List<Pipeline> pipelines =
        Arrays.stream(arguments)
            .skip(5)
            .map(
                name ->
                    pipeline(namespace, name, Down.valueOf(arguments[3]), Path.of(arguments[4])))
            .toList();
    PipeHost.start(options, pipelines).ready().join();
    System.out.println("ready");
    for (long before = -1; ; Thread.sleep(50)) {
      long rebalances = (long) meters.get("penstock.set.rebalances").functionCounter().count();
      if (rebalances != before) {
        System.out.println("rebalances " + rebalances);
      }
      before = rebalances;
    }
  }
}
