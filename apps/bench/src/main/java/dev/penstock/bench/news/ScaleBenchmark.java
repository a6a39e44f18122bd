package dev.penstock.bench.news;

import com.google.common.base.Stopwatch;
import dev.penstock.bench.Benchmark;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Adds a tenth of the feeds to one node, and then the rest. A step ends when each of its feeds has
 * been downloaded and read, and the last ones are listed as such. The first step also pays for the
 * JVM's warm-up, which flatters the ratio of the times. Then the node is restarted, and a few feeds
 * with a short interval, spread over the domains, show when it polls again.
 */
@Command(
    name = "news-scale",
    description = "Time, memory and disk for many feeds, and the time to poll after a restart.")
public final class ScaleBenchmark implements Benchmark, Callable<Integer> {
  private static final int HOSTS = 250;
  private static final int LAST_FEEDS = 50;
  private static final int PROBES = 50;

  @Mixin private NodeOptions options;

  @Option(names = "--feeds", description = "Default: 100000")
  private int feeds = 100_000;

  @Option(names = "--items", description = "In each feed. Default: 20")
  private int items = Rss.USUAL.length();

  @Option(names = "--kill", description = "Restarts the node after SIGKILL, in place of SIGTERM.")
  private boolean kill;

  private final AtomicIntegerArray lastServed = new AtomicIntegerArray(LAST_FEEDS);
  private final AtomicInteger served = new AtomicInteger();
  private final Set<Integer> probesPolled = ConcurrentHashMap.newKeySet();

  private record Step(double seconds, long heap, long resident) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Farm farm = new Farm(HOSTS, this::answer);
        NewsNode node = options.start("min-interval=6h", "domain-delay=0", "backfill=0")) {
      System.out.printf(
          "no feeds: live heap %d MB, peak resident %d MB%n", node.liveHeap(), node.peakResident());
      Step tenth = grow(node, farm, 0, feeds / 10, 0);
      Step all = grow(node, farm, feeds / 10, feeds, tenth.seconds());
      System.out.printf(
          "10x the feeds: %.1fx the time, %.1fx the live heap, %.1fx the resident memory"
              + " (targets: 10x or less; a 1 GB heap and 3 GB resident)%n",
          all.seconds() / tenth.seconds(),
          (double) all.heap() / tenth.heap(),
          (double) all.resident() / tenth.resident());
      restart(node, farm);
    }
    return 0;
  }

  private void answer(int feed, HttpServerRequest request) {
    if (feed < feeds) {
      lastServed.set(served.getAndIncrement() % LAST_FEEDS, feed);
    } else {
      probesPolled.add(feed);
    }
    Rss.USUAL.serve(request, feed, items);
  }

  private Step grow(NewsNode node, Farm farm, int from, int to, double secondsBefore)
      throws IOException, InterruptedException {
    Stopwatch watch = Stopwatch.createStarted();
    node.add(IntStream.range(from, to).mapToObj(farm::url));
    node.await(to + " polls", () -> node.polls("changed") + node.failedPolls() >= to);
    if (node.failedPolls() > 0) {
      throw new IllegalStateException("%,.0f polls failed".formatted(node.failedPolls()));
    }
    node.awaitRead(
        IntStream.range(0, LAST_FEEDS).map(lastServed::get).mapToObj(farm::url).toList());
    double took = seconds(watch);
    Step step = new Step(secondsBefore + took, node.liveHeap(), node.peakResident());
    System.out.printf(
        "%,d feeds: %.1f s in all (this step %,.0f feeds/s), live heap %d MB, peak resident %d MB,"
            + " %s%n",
        to, step.seconds(), (to - from) / took, step.heap(), step.resident(), node.diskInWords());
    return step;
  }

  private void restart(NewsNode node, Farm farm) throws IOException, InterruptedException {
    List<String> probes = IntStream.range(feeds, feeds + PROBES).mapToObj(farm::url).toList();
    probes.forEach(url -> node.add(Map.of("url", url, "minInterval", "2s", "maxInterval", "2s")));
    node.awaitRead(probes);
    node.stop(kill);
    // Requests that the old process sent may still be on their way.
    Thread.sleep(1_000);
    probesPolled.clear();
    Stopwatch watch = Stopwatch.createStarted();
    node.launch();
    node.await("a poll after the restart", () -> !probesPolled.isEmpty());
    double first = seconds(watch);
    node.await("a poll of each probe", () -> probesPolled.size() == PROBES);
    double last = seconds(watch);
    node.awaitReady();
    System.out.printf(
        "after a restart: first poll at %.1f s, all %d probes polled at %.1f s (target 60 s);"
            + " live heap %d MB, peak resident %d MB%n",
        first, PROBES, last, node.liveHeap(), node.peakResident());
  }

  private static double seconds(Stopwatch watch) {
    return watch.elapsed().toMillis() / 1000.0;
  }
}
