package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Resources;
import dev.penstock.node.Node;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Ports;
import dev.penstock.testing.Ran;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeparateSetsIT {
  @TempDir Path folder;

  @Test
  void aJobIsExactWithItsSetsInSeparateProcessesAndOneKilledMidway() {
    Map<String, String> settings = TestNodes.settings(folder.resolve("jobs"), "apps=factorial");
    Map<String, String> compute = only("compute", settings);
    try (Node front = Node.start(only("jobs", settings));
        ChildProcess doomed = TestNodes.run(compute).awaitOutput(TestNodes.READY)) {
      CompletableFuture<Ran> submitted =
          CompletableFuture.supplyAsync(
              () -> Ran.penstock("submit", "factorial-sum", "1000", "--server=" + front.url()));
      await()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofMinutes(1))
          .until(() -> hasComputed(compute));
      // Nothing runs the sum yet, so the job cannot have ended.
      doomed.kill();

      try (ChildProcess again = TestNodes.run(compute);
          ChildProcess sum = TestNodes.run(only("sum", settings))) {
        assertThat(submitted.orTimeout(3, TimeUnit.MINUTES).join().result().strip())
            .isEqualTo(Factorials.sumTo(1000));
      }
    }
  }

  private Map<String, String> only(String set, Map<String, String> common) {
    Map<String, String> settings = new HashMap<>(common);
    settings.putAll(
        Map.of("sets", set, "data", folder + "/" + set, "http-port", "" + Ports.free()));
    return settings;
  }

  private static boolean hasComputed(Map<String, String> node) throws IOException {
    URI metrics = URI.create("http://127.0.0.1:" + node.get("http-port") + "/metrics");
    return Resources.readLines(metrics.toURL(), StandardCharsets.UTF_8).stream()
        .anyMatch(line -> line.matches("penstock_pipe_call_seconds_count\\{.*} [1-9].*"));
  }
}
