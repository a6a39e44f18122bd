package dev.penstock.bench.news;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** Lets a node and a bare client take turns at polling, each on its own copy of the server. */
final class PollRace {
  private static final int POLLS_PER_ITEM = 20;
  private static final Duration BARE_WARM_UP = Duration.ofSeconds(25);

  /** Before each round, for one side to drain and the other to get up to its rate. */
  private static final Duration CHANGE_OVER = Duration.ofSeconds(4);

  @Option(names = "--warm-up", description = "Of the node. Default: 2m")
  private Duration warmUp = Duration.ofMinutes(2);

  @Option(names = "--round", description = "The length of a round. Default: 6s")
  private Duration round = Duration.ofSeconds(6);

  @Option(names = "--rounds", description = "Of each side. Default: 3")
  private int rounds = 3;

  /** The median polls a second of each side. */
  record Rates(double penstock, double bare) {
    @Override
    public String toString() {
      return "median %,.0f polls/s beside %,.0f: %.3fx".formatted(penstock, bare, penstock / bare);
    }
  }

  /** Returns feeds for which one answer in twenty has a new item, and the others are 304. */
  static Farm.Publisher publisher(int feeds) {
    int[] polls = IntStream.range(0, feeds).map(feed -> feed % POLLS_PER_ITEM).toArray();
    return (feed, request) ->
        Rss.USUAL.serve(request, feed, Rss.USUAL.length() + polls[feed]++ / POLLS_PER_ITEM);
  }

  void warmUp(BareClient client) throws InterruptedException {
    client.start();
    Thread.sleep(Math.min(BARE_WARM_UP.toMillis(), warmUp.toMillis()));
    client.rest();
  }

  /** Warms up a node that has been given its feeds on {@code ours}, and runs the rounds. */
  Rates run(BareClient client, Farm theirs, NewsNode node, Farm ours)
      throws IOException, InterruptedException {
    Thread.sleep(warmUp.toMillis());
    List<Double> bareRates = new ArrayList<>();
    List<Double> rates = new ArrayList<>();
    for (int i = 0; i < rounds; i++) {
      ours.pause(CHANGE_OVER.plus(round));
      client.start();
      bareRates.add(rate("bare client", theirs));
      client.rest();
      rates.add(rate("Penstock", ours));
    }
    System.out.printf(
        "Penstock made %,.0f polls, of which %,.0f were answered 304 and %,.0f failed, and published"
            + " %,.0f items; %,d of the bare client's polls failed%n",
        node.metric("penstock_news_polls_total"),
        node.polls("not_modified"),
        node.failedPolls(),
        node.metric("penstock_news_items_total"),
        client.failures());
    node.printAProblem();
    return new Rates(Quantiles.median().compute(rates), Quantiles.median().compute(bareRates));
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
}
