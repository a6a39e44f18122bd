package dev.penstock.bench.node;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import dev.penstock.bench.Benchmark;
import dev.penstock.bench.ChildJvm;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.SharedBroker;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures the processor time of an idle node, whose broker is in another process. */
@Command(name = "idle", description = "The CPU that an idle node uses, its broker aside.")
public final class IdleBenchmark implements Benchmark, Callable<Integer> {
  private static final int ROUNDS = 3;

  /** The JIT compiler is still busy with the start-up for the first minutes. */
  @Option(names = "--settle", description = "The wait after it is ready. Default: 3m")
  private Duration settle = Duration.ofMinutes(3);

  @Option(names = "--round", description = "The length of each of three rounds. Default: 20s")
  private Duration round = Duration.ofSeconds(20);

  @Override
  public Integer call() throws IOException, InterruptedException {
    String broker = SharedBroker.bootstrapServers();
    Path data = Files.createTempDirectory("penstock-idle");
    Stopwatch starting = Stopwatch.createStarted();
    try (ChildProcess node =
        ChildJvm.start(
            List.of(),
            "run",
            "--data=" + data,
            "--bootstrap-servers=" + broker,
            "--http-port=0",
            "--resp-port=0")) {
      node.awaitOutput(TestNodes.READY);
      System.out.printf("ready after %.1f s%n", starting.elapsed().toMillis() / 1000.0);
      Thread.sleep(settle.toMillis());
      List<Double> shares = new ArrayList<>();
      for (int i = 1; i <= ROUNDS; i++) {
        double share = percentOfCore(node);
        System.out.printf("round %d: %.2f%% of a core%n", i, share);
        shares.add(share);
      }
      Collections.sort(shares);
      System.out.printf("median: %.2f%% of a core (target: under 3%%)%n", shares.get(ROUNDS / 2));
    } finally {
      MoreFiles.deleteRecursively(data);
    }
    return 0;
  }

  private double percentOfCore(ChildProcess node) throws InterruptedException {
    Duration before = cpuTime(node);
    Stopwatch wall = Stopwatch.createStarted();
    Thread.sleep(round.toMillis());
    return 100.0 * cpuTime(node).minus(before).toNanos() / wall.elapsed().toNanos();
  }

  private static Duration cpuTime(ChildProcess node) {
    return ProcessHandle.of(node.pid())
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow(() -> new IllegalStateException("The node has ended:\n" + node.output()));
  }
}
