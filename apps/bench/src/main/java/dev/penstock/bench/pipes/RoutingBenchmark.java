package dev.penstock.bench.pipes;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.math.Quantiles;
import dev.penstock.bench.Benchmark;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.HostOptions;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.serialization.Serdes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Three instances, one of them five times slower, fed at exactly the rate that they can take. */
@Command(
    name = "routing",
    description = "Least-loaded routing beside even spreading, with one slow instance of three.")
public final class RoutingBenchmark implements Benchmark, Callable<Integer> {
  private static final List<Long> CALL_MILLIS = List.of(20L, 20L, 100L);
  private static final int CONCURRENCY = 4;
  private static final double CAPACITY =
      CALL_MILLIS.stream().mapToDouble(millis -> CONCURRENCY * 1000.0 / millis).sum();

  @Option(names = "--seconds", description = "How long the stream lasts, which is the ideal time.")
  int seconds = 8;

  @Option(names = "--rounds")
  int rounds = 3;

  @Override
  public Integer call() throws Exception {
    try (Track track = new Track()) {
      System.out.printf(
          "least loaded: %.2f times the ideal time%n",
          median(track, Route.leastLoaded()) / seconds);
      System.out.printf(
          "evenly: %.2f times the ideal time%n", median(track, Route.evenly()) / seconds);
    }
    return 0;
  }

  private double median(Track track, Route<Integer> route) throws InterruptedException {
    Exchange<Integer> work = Exchange.of("routing", "work", Serdes.Integer(), route);
    Semaphore done = new Semaphore(0);
    String namespace = track.newName();
    List<PipeHost> hosts = new ArrayList<>();
    for (long millis : CALL_MILLIS) {
      Pipeline p = Pipeline.named("routing");
      p.readShared(work)
          .io(
              "call",
              CallPolicy.<Integer>unordered(Duration.ofSeconds(10)).concurrency(CONCURRENCY),
              (value, call) -> {
                Thread.sleep(millis);
                return value;
              })
          .map(
              "count",
              value -> {
                done.release();
                return value;
              });
      hosts.add(
          PipeHost.start(
              HostOptions.of(track.settings()).namespace(namespace).partitions(6), List.of(p)));
    }
    while (hosts.get(0).registry().stream()
            .filter(set -> set.state().equals("running") && set.partitions().size() == 2)
            .count()
        < hosts.size()) {
      Thread.sleep(100);
    }
    secondsToFinish(hosts.get(0), work, done); // Warms up.
    double[] times = new double[rounds];
    for (int round = 0; round < rounds; round++) {
      times[round] = secondsToFinish(hosts.get(0), work, done);
      System.out.printf("round %d: %.1f s%n", round + 1, times[round]);
    }
    hosts.forEach(PipeHost::close);
    return Quantiles.median().compute(times);
  }

  private double secondsToFinish(PipeHost sender, Exchange<Integer> work, Semaphore done)
      throws InterruptedException {
    int records = (int) (CAPACITY * seconds);
    List<CompletableFuture<Void>> sent = new ArrayList<>();
    long started = System.nanoTime();
    for (int i = 0; i < records; i++) {
      LockSupport.parkNanos(started + (long) (i * 1e9 / CAPACITY) - System.nanoTime());
      sent.add(sender.send(work, "key", i));
    }
    sent.forEach(CompletableFuture::join);
    if (!done.tryAcquire(records, 10L * seconds, SECONDS)) {
      throw new IllegalStateException("The work was not finished in time");
    }
    return (System.nanoTime() - started) / 1e9;
  }
}
