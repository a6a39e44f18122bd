package dev.penstock.bench.news;

import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Polls feeds that never post, and divides all that the broker writes by the number of requests.
 * The count starts when every feed has been read once.
 */
@Command(
    name = "news-poll-bytes",
    description = "Bytes written to Kafka for a poll that finds nothing.")
public final class PollBytesBenchmark implements Benchmark, Callable<Integer> {
  private static final int HOSTS = 250;
  private static final Duration SETTLE = Duration.ofSeconds(10);

  @Mixin private NodeOptions options;

  @Option(names = "--feeds", description = "Default: 2000")
  private int feeds = 2_000;

  @Option(
      names = "--build-date",
      description = "Answers 200 with a new build date and ETag, in place of 304.")
  private boolean buildDate;

  @Option(
      names = "--default-intervals",
      description = "Keeps the node's default intervals and delay. Give it --measure 10m or more.")
  private boolean defaultIntervals;

  @Option(names = "--interval", description = "Between two polls of a feed otherwise. Default: 5s")
  private Duration interval = Duration.ofSeconds(5);

  @Option(names = "--measure", description = "How long bytes are counted. Default: 1m")
  private Duration measure = Duration.ofMinutes(1);

  @Override
  public Integer call() throws IOException, InterruptedException {
    String every = interval.toMillis() + "ms";
    try (Farm farm = new Farm(HOSTS, publisher());
        NewsNode node =
            defaultIntervals
                ? options.start("backfill=0")
                : options.start(
                    "backfill=0",
                    "domain-delay=0",
                    "min-interval=" + every,
                    "max-interval=" + every)) {
      List<String> urls = IntStream.range(0, feeds).mapToObj(farm::url).toList();
      node.add(urls.stream());
      node.awaitRead(urls);
      Thread.sleep(SETTLE.toMillis());
      KafkaWrites writes = node.countWrites();
      long before = farm.requests();
      writes.watch(measure);
      long polls = farm.requests() - before;
      double wrong = node.failedPolls() + node.metric("penstock_news_items_total");
      if (polls == 0 || wrong > 0) {
        throw new IllegalStateException(
            "There were %d polls, and %.0f failures or items".formatted(polls, wrong));
      }
      System.out.printf(
          "%,.1f bytes for each of %,d polls (target 60)%n", writes.printPer(polls), polls);
    }
    return 0;
  }

  private Farm.Publisher publisher() {
    int newest = Rss.USUAL.length();
    if (!buildDate) {
      return (feed, request) -> Rss.USUAL.serve(request, feed, newest);
    }
    int[] builds = new int[feeds];
    Instant start = Instant.now();
    return (feed, request) -> {
      int build = ++builds[feed];
      String date =
          DateTimeFormatter.RFC_1123_DATE_TIME.format(
              start.plusSeconds(build).atOffset(ZoneOffset.UTC));
      Rss.begin(request, build)
          .end(Rss.USUAL.document(feed, newest, "<lastBuildDate>" + date + "</lastBuildDate>"));
    };
  }
}
