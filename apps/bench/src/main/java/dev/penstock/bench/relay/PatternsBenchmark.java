package dev.penstock.bench.relay;

import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures publishes of 512 bytes to one subscriber, while many patterns match nothing. */
@Command(
    name = "relay-patterns",
    description = "Publishes past idle patterns, beside redis-server.")
public final class PatternsBenchmark implements Benchmark, Callable<Integer> {
  @Mixin private Comparison comparison;

  @Option(names = "--patterns", description = "Default: 10000")
  private int patterns = 10_000;

  @Option(names = "--window", description = "Messages in flight. Default: 10000")
  private int window = 10_000;

  @Override
  public Integer call() throws IOException {
    comparison.run(new Burst.Shape(1, patterns, window), "publishes/s", 5);
    return 0;
  }
}
