package dev.penstock.bench.news;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Adds a tenth of the feeds to one node, and then the rest. A step ends when each of its feeds has
 * been downloaded and read, and its twenty items are remembered. The first step also pays for the
 * JVM's warm-up, which flatters the ratio of the times.
 */
@Command(name = "news-scale", description = "Time and memory from 10,000 to 100,000 feeds.")
public final class ScaleBenchmark implements Benchmark, Callable<Integer> {
  private static final int HOSTS = 250;
  private static final String APPLIED =
      "penstock_pipe_records_total{pipe=\"track\",pipeline=\"news\"";

  @Mixin private NodeOptions options;

  @Option(names = "--feeds", description = "Default: 100000")
  private int feeds = 100_000;

  private record Step(double seconds, long heap, long resident) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Farm farm = new Farm(HOSTS, (feed, request) -> Farm.serve(request, feed, Farm.LENGTH));
        NewsNode node = options.start("min-interval=1h", "domain-delay=0", "backfill=0")) {
      System.out.printf(
          "no feeds: live heap %d MB, peak resident %d MB%n", node.liveHeap(), node.peakResident());
      Step tenth = grow(node, farm, 0, feeds / 10, 0);
      Step all = grow(node, farm, feeds / 10, feeds, tenth.seconds());
      System.out.printf("changelogs: %,d MB%n", node.changelogs());
      System.out.printf(
          "10x the feeds: %.1fx the time, %.1fx the live heap, %.1fx the resident memory"
              + " (targets: 10x or less; a 1 GB heap and 2 GB resident)%n",
          all.seconds() / tenth.seconds(),
          (double) all.heap() / tenth.heap(),
          (double) all.resident() / tenth.resident());
    }
    return 0;
  }

  private static Step grow(NewsNode node, Farm farm, int from, int to, double secondsBefore)
      throws IOException, InterruptedException {
    Stopwatch watch = Stopwatch.createStarted();
    node.add(IntStream.range(from, to).mapToObj(feed -> farm.url(feed % HOSTS, feed)));
    // The feeds set takes two records for each feed: its addition, and its poll's outcome.
    await()
        .atMost(Duration.ofMinutes(15))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> node.metric(APPLIED) >= 2 * to);
    double took = watch.elapsed().toMillis() / 1000.0;
    double read = node.metric("penstock_news_polls_total{outcome=\"changed\"");
    if (read < to) {
      throw new IllegalStateException("Only %,.0f of %,d feeds were read".formatted(read, to));
    }
    Step step = new Step(secondsBefore + took, node.liveHeap(), node.peakResident());
    System.out.printf(
        "%,d feeds: %.1f s in all (this step %,.0f feeds/s), live heap %d MB, peak resident %d MB%n",
        to, step.seconds(), (to - from) / took, step.heap(), step.resident());
    return step;
  }
}
