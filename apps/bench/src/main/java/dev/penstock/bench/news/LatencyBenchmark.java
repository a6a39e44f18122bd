package dev.penstock.bench.news;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.RateLimiter;
import dev.penstock.bench.Benchmark;
import dev.penstock.bench.news.Latencies.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times items from a feed's response to an SSE subscriber. The bare hops run first, on the same
 * node's broker, while it has no feeds.
 */
@Command(
    name = "news-latency",
    description = "Feed response to subscriber at 100 items/s, beside three bare hops.")
public final class LatencyBenchmark implements Benchmark, Callable<Integer> {
  private static final int RATE = 100;
  private static final int GAP_MILLIS = 1_000 / RATE;

  /** Polled every second or so, they bring a few more requests than there are items. */
  private static final int FEEDS = 140;

  private static final int BARE_BYTES = 1_000;

  @Mixin private NodeOptions options;

  @Option(names = "--warm-up", description = "Of each side. Default: 90s")
  private Duration warmUp = Duration.ofSeconds(90);

  @Option(names = "--round", description = "Each of three rounds a side. Default: 6s")
  private Duration round = Duration.ofSeconds(6);

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    try (NewsNode node = options.start("min-interval=800ms", "max-interval=1s", "domain-delay=0")) {
      Summary bare = bare(node.bootstrapServers());
      Summary penstock = penstock(node);
      System.out.printf(
          "median %.0f ms beside %.0f: %.2fx; p99 %.0f ms beside %.0f: %.2fx (targets: 1.3x)%n",
          penstock.median(),
          bare.median(),
          penstock.median() / bare.median(),
          penstock.p99(),
          bare.p99(),
          penstock.p99() / bare.p99());
    }
    return 0;
  }

  private Summary bare(String broker) throws IOException, InterruptedException, ExecutionException {
    Latencies latencies = new Latencies();
    AtomicInteger sent = new AtomicInteger();
    Path state = Files.createTempDirectory("penstock-hops");
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    try (BareHops hops = new BareHops(broker, state, latencies::arrived)) {
      Future<?> traffic =
          clock.scheduleAtFixedRate(
              () -> {
                String value = sent.incrementAndGet() + " ".repeat(BARE_BYTES);
                latencies.left(value);
                hops.send(sent.get(), value);
              },
              0,
              GAP_MILLIS,
              MILLISECONDS);
      Thread.sleep(warmUp.toMillis());
      Summary summary = latencies.measure("bare hops", round);
      traffic.cancel(false);
      return summary;
    } finally {
      clock.shutdown();
      MoreFiles.deleteRecursively(state, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Summary penstock(NewsNode node) throws InterruptedException {
    Latencies latencies = new Latencies();
    int[] newest = new int[FEEDS];
    RateLimiter pace = RateLimiter.create(RATE);
    Farm.Publisher publisher =
        (feed, request) -> {
          if (pace.tryAcquire()) {
            latencies.left(Farm.guid(feed, Farm.LENGTH + ++newest[feed]));
          }
          Farm.serve(request, feed, Farm.LENGTH + newest[feed]);
        };
    try (Farm farm = new Farm(FEEDS, publisher)) {
      node.follow(latencies::arrived);
      node.add(IntStream.range(0, FEEDS).mapToObj(feed -> farm.url(feed, feed)));
      Thread.sleep(warmUp.toMillis());
      return latencies.measure("Penstock", round);
    }
  }
}
