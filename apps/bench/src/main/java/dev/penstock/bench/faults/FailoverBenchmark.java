package dev.penstock.bench.faults;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.bench.Benchmark;
import dev.penstock.node.ApiClient;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times how long a node's death holds up delivery. */
@Command(
    name = "failover",
    description = "Kills one of two nodes, and times the return of delivery on every channel.")
public final class FailoverBenchmark implements Benchmark, Callable<Integer> {
  @Option(names = "--rounds")
  int rounds = 3;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Rig rig = new Rig(1, 2);
        Workload load = new Workload(rig)) {
      for (int round = 0; round < rounds; round++) {
        int victim = round % 2;
        awaitEvenShares(rig);
        load.awaitRecovery();
        long killed = System.nanoTime();
        rig.killNode(victim);
        load.awaitDelivery();
        System.out.printf(
            "Every channel delivered again after %.1f s%n", (System.nanoTime() - killed) / 1e9);
        rig.startNode(victim);
      }
      List<String> violations = Check.allViolations(load.finish());
      violations.forEach(System.out::println);
      return violations.isEmpty() ? 0 : 1;
    }
  }

  /** Killing a node that owns nothing would show nothing. */
  private static void awaitEvenShares(Rig rig) {
    ApiClient api = ApiClient.of(URI.create(rig.url(0)));
    await("both nodes own a partition of every set")
        .atMost(Duration.ofMinutes(4))
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                api.get("/api/sets")
                    .path("items")
                    .valueStream()
                    .allMatch(FailoverBenchmark::isShared));
  }

  private static boolean isShared(JsonNode set) {
    return set.path("instances")
            .valueStream()
            .filter(
                node ->
                    node.path("state").asText().equals("running")
                        && !node.path("partitions").isEmpty())
            .count()
        == 2;
  }
}
