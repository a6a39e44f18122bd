package dev.penstock.bench.news;

import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Adds one item at a time to a long feed, whose oldest item then leaves. The feed is polled once
 * for each, by a refresh, and all that the broker writes is counted, the published item included.
 */
@Command(
    name = "news-item-bytes",
    description = "Bytes written to Kafka when a feed of 10,000 items gains one.")
public final class ItemBytesBenchmark implements Benchmark, Callable<Integer> {
  private static final int TEXT_BYTES = 300;
  private static final Duration SETTLE = Duration.ofSeconds(3);

  @Mixin private NodeOptions options;

  @Option(names = "--items", description = "In the feed. Default: 10000")
  private int items = 10_000;

  @Option(names = "--rounds", description = "The number of items added. Default: 15")
  private int rounds = 15;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Rss rss = Rss.withTextsOf(TEXT_BYTES, items);
    AtomicInteger newest = new AtomicInteger(items);
    Ledger ledger = new Ledger();
    try (Farm farm = new Farm(1, (feed, request) -> rss.serve(request, feed, newest.get()));
        NewsNode node = options.start("max-interval=1s", "domain-delay=0", "backfill=0")) {
      node.follow(ledger::delivered);
      node.add(Map.of("url", farm.url(0)));
      node.awaitRead(List.of(farm.url(0)));
      Thread.sleep(SETTLE.toMillis());
      KafkaWrites writes = node.countWrites();
      for (int round = 0; round < rounds; round++) {
        ledger.posted(Rss.guid(0, newest.incrementAndGet()));

        node.await("the new item", () -> ledger.balance().missing() == 0);
        writes.watch(Duration.ofMillis(500));
      }
      System.out.printf(
          "%,.0f bytes for each of %d items added to %,d (target 30,000); %d repeated or invented%n",
          writes.printPer(rounds), rounds, items, ledger.balance().surplus());
    }
    return ledger.balance().isExact() ? 0 : 1;
  }
}
