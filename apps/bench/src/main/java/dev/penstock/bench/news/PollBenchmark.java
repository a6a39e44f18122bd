package dev.penstock.bench.news;

import com.google.common.math.Quantiles;
import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Polls as fast as it can: every feed is due again at once, and domains ask for no delay. One
 * answer in twenty has a new item, which the node publishes. The two sides take turns, each on its
 * own copy of the server.
 */
@Command(
    name = "news-polls",
    description = "Polls a second, 95%% of them 304, beside a bare client.")
public final class PollBenchmark implements Benchmark, Callable<Integer> {
  private static final int HOSTS = 250;
  private static final int PER_HOST = 2;
  private static final int POLLS_PER_ITEM = 20;
  private static final Duration BARE_WARM_UP = Duration.ofSeconds(25);

  /** Before each round, for one side to drain and the other to get up to its rate. */
  private static final Duration CHANGE_OVER = Duration.ofSeconds(4);

  @Mixin private NodeOptions options;

  @Option(names = "--feeds", description = "Default: 5000")
  private int feeds = 5_000;

  @Option(names = "--warm-up", description = "Of the node. Default: 2m")
  private Duration warmUp = Duration.ofMinutes(2);

  @Option(names = "--round", description = "The length of a round. Default: 6s")
  private Duration round = Duration.ofSeconds(6);

  @Option(names = "--rounds", description = "Of each side. Default: 7")
  private int rounds = 7;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Farm theirs = farm();
        Farm ours = farm();
        BareClient bare = new BareClient(feeds, feed -> url(theirs, feed), HOSTS * PER_HOST)) {
      bare.start();
      Thread.sleep(BARE_WARM_UP.toMillis());
      bare.rest();
      try (NewsNode node = options.start("max-interval=10ms", "domain-delay=0", "backfill=0")) {
        node.add(IntStream.range(0, feeds).mapToObj(feed -> url(ours, feed)));
        Thread.sleep(warmUp.toMillis());
        takeTurns(bare, theirs, ours);
        System.out.printf(
            "Penstock made %,.0f polls, %,.0f of them answered 304, and published %,.0f items%n",
            node.metric("penstock_news_polls_total"),
            node.metric("penstock_news_polls_total{outcome=\"not_modified\""),
            node.metric("penstock_news_items_total"));
      }
    }
    return 0;
  }

  private void takeTurns(BareClient client, Farm theirs, Farm ours) throws InterruptedException {
    List<Double> bareRates = new ArrayList<>();
    List<Double> rates = new ArrayList<>();
    for (int i = 0; i < rounds; i++) {
      ours.pause(CHANGE_OVER.plus(round));
      client.start();
      bareRates.add(rate("bare client", theirs));
      client.rest();
      rates.add(rate("Penstock", ours));
    }
    double bare = Quantiles.median().compute(bareRates);
    double penstock = Quantiles.median().compute(rates);
    System.out.printf(
        "median %,.0f polls/s beside %,.0f: %.3fx (target 0.1x); %,.0f a minute (target 100,000)%n",
        penstock, bare, penstock / bare, penstock * 60);
  }

  private double rate(String who, Farm farm) throws InterruptedException {
    Thread.sleep(CHANGE_OVER.toMillis());
    long before = farm.requests();
    long start = System.nanoTime();
    Thread.sleep(round.toMillis());
    double rate = (farm.requests() - before) * 1e9 / (System.nanoTime() - start);
    System.out.printf("%s: %,.0f polls/s%n", who, rate);
    return rate;
  }

  private Farm farm() {
    int[] polls = IntStream.range(0, feeds).map(feed -> feed % POLLS_PER_ITEM).toArray();
    return new Farm(
        HOSTS,
        (feed, request) -> Farm.serve(request, feed, Farm.LENGTH + polls[feed]++ / POLLS_PER_ITEM));
  }

  private static String url(Farm farm, int feed) {
    return farm.url(feed % HOSTS, feed);
  }
}
