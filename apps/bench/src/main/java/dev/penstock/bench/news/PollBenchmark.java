package dev.penstock.bench.news;

import com.google.common.math.Quantiles;
import dev.penstock.bench.Benchmark;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Polls as fast as it can: every feed is due again at once, and domains ask for no delay. One
 * answer in twenty has a new item, which the node publishes.
 */
@Command(
    name = "news-polls",
    description = "Polls a second, 95%% of them 304, beside a bare client.")
public final class PollBenchmark implements Benchmark, Callable<Integer> {
  private static final int HOSTS = 250;
  private static final int PER_HOST = 2;
  private static final int POLLS_PER_ITEM = 20;
  private static final int ROUNDS = 3;
  private static final Duration BARE_WARM_UP = Duration.ofSeconds(25);
  private static final Duration BARE_ROUND = Duration.ofSeconds(5);

  @Mixin private NodeOptions options;

  @Option(names = "--feeds", description = "Default: 5000")
  private int feeds = 5_000;

  @Option(names = "--warm-up", description = "Of the node. Default: 2m")
  private Duration warmUp = Duration.ofMinutes(2);

  @Option(names = "--round", description = "Each of the node's three rounds. Default: 5s")
  private Duration round = Duration.ofSeconds(5);

  private volatile boolean bareDone;

  @Override
  public Integer call() throws IOException, InterruptedException {
    int[] polls = IntStream.range(0, feeds).map(feed -> feed % POLLS_PER_ITEM).toArray();
    try (Farm farm =
        new Farm(
            HOSTS,
            (feed, request) ->
                Farm.serve(request, feed, Farm.LENGTH + polls[feed]++ / POLLS_PER_ITEM))) {
      double bare = bare(farm);
      double penstock;
      try (NewsNode node = options.start("max-interval=10ms", "domain-delay=0", "backfill=0")) {
        node.add(IntStream.range(0, feeds).mapToObj(feed -> url(farm, feed)));
        penstock = rate("Penstock", farm, warmUp, round);
        System.out.printf(
            "Penstock made %,.0f polls, %,.0f of them answered 304, and published %,.0f items%n",
            node.metric("penstock_news_polls_total"),
            node.metric("penstock_news_polls_total{outcome=\"not_modified\""),
            node.metric("penstock_news_items_total"));
      }
      System.out.printf(
          "ratio %.2fx (target 0.1x); %,.0f feeds a minute (target 100,000)%n",
          penstock / bare, penstock * 60);
    }
    return 0;
  }

  private double bare(Farm farm) throws InterruptedException {
    Vertx vertx = Vertx.vertx();
    try {
      HttpClient client = vertx.createHttpClient();
      @Nullable String[] etags = new String[feeds];
      vertx.runOnContext(
          started -> {
            for (int lane = 0; lane < Math.min(feeds, HOSTS * PER_HOST); lane++) {
              pollOn(client, farm, etags, lane);
            }
          });
      return rate("bare client", farm, BARE_WARM_UP, BARE_ROUND);
    } finally {
      bareDone = true;
      vertx.close().await();
    }
  }

  /** Polls a feed, and then the next of the same host, until the bare rounds are over. */
  private void pollOn(HttpClient client, Farm farm, @Nullable String[] etags, int feed) {
    if (bareDone) {
      return;
    }
    RequestOptions request = new RequestOptions().setAbsoluteURI(url(farm, feed));
    if (etags[feed] != null) {
      request.putHeader("If-None-Match", etags[feed]);
    }
    int lanes = HOSTS * PER_HOST;
    client
        .request(request)
        .compose(connected -> connected.send().compose(head -> head.body().map(head)))
        .onSuccess(
            response -> {
              if (response.statusCode() == 200) {
                etags[feed] = response.getHeader("ETag");
              }
              pollOn(client, farm, etags, feed + lanes < feeds ? feed + lanes : feed % lanes);
            });
  }

  private static String url(Farm farm, int feed) {
    return farm.url(feed % HOSTS, feed);
  }

  private static double rate(String who, Farm farm, Duration warmUp, Duration round)
      throws InterruptedException {
    Thread.sleep(warmUp.toMillis());
    long[] rates = new long[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      long before = farm.requests();
      long start = System.nanoTime();
      Thread.sleep(round.toMillis());
      rates[i] = Math.round((farm.requests() - before) * 1e9 / (System.nanoTime() - start));
    }
    double median = Quantiles.median().compute(rates);
    System.out.printf("%s: %,.0f polls/s, the median of %s%n", who, median, Arrays.toString(rates));
    return median;
  }
}
