package dev.penstock.bench.faults;

import dev.penstock.bench.Benchmark;
import java.io.IOException;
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
        // Killing a node that owns nothing would show nothing.
        rig.awaitEvenShares();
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
}
