package dev.penstock.bench.news;

import com.google.common.base.Stopwatch;
import dev.penstock.bench.Benchmark;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times the news of healthy feeds while other feeds burden the node. Every feed is polled each
 * second, and the healthy ones post every two seconds until the node has dealt with the burden.
 */
@Command(
    name = "news-fairness",
    description = "The delay of healthy feeds beside a flood of items, huge feeds or hanging ones.")
public final class FairnessBenchmark implements Benchmark, Callable<Integer> {
  private static final Duration BETWEEN_POSTS = Duration.ofSeconds(2);
  private static final int CALM_POSTS = 5;
  private static final int HEALTHY = 4;
  private static final int SMALL_BYTES = 8_000;
  private static final int MIDDLING_BYTES = 1_500_000;
  private static final int HUGE_ITEMS = 5_000;

  /** The burdensome feeds are numbered from here, which gives them other domains and guids. */
  private static final int FIRST = HEALTHY;

  @Mixin private NodeOptions options;

  @Option(names = "--case", split = ",", description = "flood, huge or hanging. Default: all three")
  private List<String> cases = List.of("flood", "huge", "hanging");

  @Option(names = "--flood-feeds", description = "Default: 200")
  private int floodFeeds = 200;

  @Option(names = "--flood-items", description = "That each posts at once. Default: 100")
  private int floodItems = 100;

  @Option(names = "--item-kb", description = "The size of each of them. Default: 50")
  private int itemKilobytes = 50;

  @Option(names = "--huge-feeds", description = "Default: 60")
  private int hugeFeeds = 60;

  @Option(names = "--huge-mb", description = "The size of each. Default: 40")
  private int hugeMegabytes = 40;

  @Option(names = "--hang-for", description = "How long two feeds hang. Default: 40s")
  private Duration hangFor = Duration.ofSeconds(40);

  @Override
  public Integer call() throws Exception {
    for (String name : cases) {
      switch (name) {
        case "flood" -> flood();
        case "huge" -> huge();
        case "hanging" -> hanging();
        default -> throw new IllegalArgumentException("There is no case named " + name);
      }
    }
    return 0;
  }

  /** Many feeds post many large items at the same moment. */
  private void flood() throws Exception {
    Rss rss = Rss.withTextsOf(itemKilobytes * 1_000, floodItems + 1);
    AtomicInteger newest = new AtomicInteger(1);
    try (HealthyFeeds healthy = new HealthyFeeds(HEALTHY, SMALL_BYTES);
        Farm farm =
            new Farm(
                FIRST + floodFeeds, (feed, request) -> rss.serve(request, feed, newest.get()));
        NewsNode node = start(healthy)) {
      List<String> urls = urls(farm, floodFeeds);
      node.add(urls.stream());
      node.awaitRead(urls);
      newest.addAndGet(floodItems);
      measure(
          "flood of %,d MB".formatted((long) floodFeeds * floodItems * itemKilobytes / 1_000),
          node,
          healthy,
          () ->
              node.metric("penstock_news_items_total") - healthy.delivered()
                  >= floodFeeds * floodItems);
    }
  }

  /** Many huge feeds are added at once. They all serve one file. */
  private void huge() throws Exception {
    Rss rss = Rss.withTextsOf(hugeMegabytes * 1_000_000 / HUGE_ITEMS, HUGE_ITEMS);
    Path file = Files.createTempFile("penstock-huge", ".xml");
    try (HealthyFeeds healthy = new HealthyFeeds(HEALTHY, MIDDLING_BYTES);
        Farm farm = new Farm(FIRST + hugeFeeds, (feed, request) -> send(file, request));
        NewsNode node = start(healthy)) {
      Files.writeString(file, rss.document(FIRST, HUGE_ITEMS, ""));
      List<String> unread = new ArrayList<>(urls(farm, hugeFeeds));
      node.add(unread.stream());
      measure(
          "%d feeds of %d MB".formatted(hugeFeeds, hugeMegabytes),
          node,
          healthy,
          () -> {
            unread.removeIf(node::hasRead);
            return unread.isEmpty();
          });
    } finally {
      Files.delete(file);
    }
  }

  private static void send(Path file, HttpServerRequest request) {
    if (!Rss.answeredNotModified(request, HUGE_ITEMS)) {
      Rss.begin(request, HUGE_ITEMS).sendFile(file.toString());
    }
  }

  /** Two feeds on a healthy feed's domain never answer. The domain has the default limits. */
  private void hanging() throws Exception {
    try (HealthyFeeds healthy = new HealthyFeeds(1, SMALL_BYTES);
        Farm farm = new Farm(1, (feed, request) -> {});
        NewsNode node = start(healthy)) {
      node.add(urls(farm, 2).stream());
      node.await("two hanging requests", () -> farm.requests() >= 2);
      Instant end = Instant.now().plus(hangFor);
      measure("two hanging feeds", node, healthy, () -> Instant.now().isAfter(end));
    }
  }

  private NewsNode start(HealthyFeeds healthy) throws Exception {
    NewsNode node = options.start("min-interval=1s", "max-interval=1s", "backfill=0");
    healthy.addTo(node);
    for (int i = 0; i < CALM_POSTS; i++) {
      healthy.post();
      Thread.sleep(BETWEEN_POSTS.toMillis());
    }
    node.await("the healthy feeds' items", healthy::allArrived);
    System.out.println("with no burden: " + healthy.takeDelays());
    return node;
  }

  private static void measure(
      String burden, NewsNode node, HealthyFeeds healthy, Callable<Boolean> over) throws Exception {
    Stopwatch watch = Stopwatch.createStarted();
    long peakDisk = postUntil(node, healthy, over);
    long took = watch.elapsed().toSeconds();
    node.await("the healthy feeds' items", healthy::allArrived);
    System.out.printf(
        "%s, for %d s: %s (target 15 s)%n  %,.0f polls failed, peak resident %,d MB, %s, at most"
            + " %,d MB%n",
        burden,
        took,
        healthy.takeDelays(),
        node.failedPolls(),
        node.peakResident(),
        node.diskInWords(),
        Math.max(peakDisk, node.disk()));
    node.printAProblem();
  }

  /** Returns the most disk space that the node used meanwhile, in megabytes. */
  private static long postUntil(NewsNode node, HealthyFeeds healthy, Callable<Boolean> over) {
    LongAccumulator peakDisk = new LongAccumulator(Math::max, 0);
    node.await(
        "the end of the burden",
        () -> {
          healthy.post();
          Thread.sleep(BETWEEN_POSTS.toMillis());
          peakDisk.accumulate(node.disk());
          return over.call();
        });
    return peakDisk.get();
  }

  private static List<String> urls(Farm farm, int count) {
    return IntStream.range(FIRST, FIRST + count).mapToObj(farm::url).toList();
  }
}
