package dev.penstock.bench.news;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.RateLimiter;
import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Exits with 1 unless a subscriber gets every item of {@link MixedFeeds} exactly once. */
@Command(
    name = "news-mixed",
    description = "10,000 feeds, some broken or throttled: each item once, and polls on time.")
public final class MixedFeedsRun implements Benchmark, Callable<Integer> {
  private static final int ITEMS_PER_SECOND = 200;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  @Mixin private NodeOptions options;

  @Option(names = "--feeds", description = "Default: 10000")
  private int feeds = 10_000;

  @Option(names = "--interval", description = "Between two polls of a feed. Default: 10s")
  private Duration interval = Duration.ofSeconds(10);

  @Option(names = "--posting", description = "How long items are posted for. Default: 30s")
  private Duration posting = Duration.ofSeconds(30);

  @Override
  public Integer call() throws IOException, InterruptedException {
    Ledger ledger = new Ledger();
    MixedFeeds publisher = new MixedFeeds(feeds, ledger);
    try (Farm farm = new Farm(MixedFeeds.HOSTS, publisher);
        NewsNode node =
            options.start(
                "min-interval=" + interval.toMillis() + "ms",
                "max-interval=" + interval.toMillis() + "ms",
                "backfill=" + Rss.USUAL.length(),
                "domain-delay=0",
                "domain-concurrency." + Farm.address(MixedFeeds.THROTTLED_HOST) + "=16")) {
      node.follow(ledger::delivered);
      node.add(IntStream.range(0, feeds).mapToObj(feed -> farm.url(MixedFeeds.hostOf(feed), feed)));
      RateLimiter pace = RateLimiter.create(Math.min(ITEMS_PER_SECOND, feeds / 5.0));
      for (Instant end = Instant.now().plus(posting); Instant.now().isBefore(end); ) {
        pace.acquire();
        publisher.post();
      }
      Instant deadline = Instant.now().plus(PATIENCE);
      while (ledger.balance().missing() > 0 && Instant.now().isBefore(deadline)) {
        Thread.sleep(100);
      }
      reportGaps("from a cold start", publisher.takeGaps());
      // One more round of polls gives a repeat its chance to show.
      Thread.sleep(interval.toMillis());
      reportGaps("in the last round", publisher.takeGaps());
      Ledger.Balance balance = ledger.balance();
      System.out.printf(
          "%,d feeds, %,d requests, %,d items posted: %d missing, %d repeated or invented%n",
          feeds, farm.requests(), balance.posted(), balance.missing(), balance.surplus());
      return balance.isExact() ? 0 : 1;
    }
  }

  private void reportGaps(String when, List<Double> gaps) {
    if (!gaps.isEmpty()) {
      Map<Integer, Double> gap = Quantiles.percentiles().indexes(50, 99, 100).compute(gaps);
      System.out.printf(
          "%s, unthrottled feeds due every %.1f s were polled after: median %.2f s, p99 %.2f s,"
              + " longest %.2f s%n",
          when, interval.toMillis() / 1000.0, gap.get(50), gap.get(99), gap.get(100));
    }
  }
}
