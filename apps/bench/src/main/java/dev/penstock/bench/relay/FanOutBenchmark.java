package dev.penstock.bench.relay;

import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures deliveries of 512-byte messages to many subscribers of one channel. */
@Command(
    name = "relay-fanout",
    description = "Burst fan-out to Redis clients, beside redis-server.")
public final class FanOutBenchmark implements Benchmark, Callable<Integer> {
  @Mixin private Comparison comparison;

  @Option(names = "--subscribers", description = "Default: 1000")
  private int subscribers = 1000;

  @Option(names = "--window", description = "Messages in flight; 1 is no pipelining. Default: 1000")
  private int window = 1000;

  @Override
  public Integer call() throws IOException {
    comparison.run(new Burst.Shape(subscribers, 0, window), "deliveries/s", 2);
    return 0;
  }
}
