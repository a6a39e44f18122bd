package dev.penstock.bench.news;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import dev.penstock.bench.Benchmark;
import dev.penstock.node.ApiClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Imports, exports and lists many feeds. They are paused, so nothing is polled. */
@Command(name = "news-lists", description = "Importing, exporting and listing a million feeds.")
public final class FeedListBenchmark implements Benchmark, Callable<Integer> {
  private static final int FEEDS_PER_IMPORT = 125_000;
  private static final int RUNS = 7;
  private static final List<String> QUERIES =
      List.of(
          "sort=id",
          "sort=url",
          "sort=-added",
          "status=failing",
          "label=desk:d7",
          "topic=t3&sort=title",
          "silentFor=1ms&sort=lastItem",
          "q=journal+12345",
          "limit=1000");

  @Mixin private NodeOptions options;

  @Option(names = "--feeds", description = "Default: 1000000")
  private int feeds = 1_000_000;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (NewsNode node = options.start()) {
      ApiClient api = node.api();
      System.out.printf("no feeds: live heap %d MB%n", node.liveHeap());
      for (int from = 0; from < feeds; from += FEEDS_PER_IMPORT) {
        importFeeds(api, from, Math.min(feeds, from + FEEDS_PER_IMPORT));
      }
      export(api);
      QUERIES.forEach(query -> list(api, query));
      System.out.printf(
          "live heap %d MB, peak resident %d MB%n", node.liveHeap(), node.peakResident());

      node.stop(/* kill= */ true);
      Stopwatch watch = Stopwatch.createStarted();
      node.launch();
      node.awaitReady();
      System.out.printf("after a kill: ready in %s", watch);
      requireAll("listed", api.get("/api/feeds").path("total").asLong(), feeds);
      System.out.printf(", listing in %s%n", watch);
    }
    return 0;
  }

  private static void importFeeds(ApiClient api, int from, int to) {
    String list = IntStream.range(from, to).mapToObj(FeedListBenchmark::entry).collect(joining());
    Stopwatch watch = Stopwatch.createStarted();
    api.json(api.request("/api/opml").POST(BodyPublishers.ofString(list)).build());
    System.out.printf("import of feeds %,d to %,d: %s%n", from + 1, to, watch);
    requireAll("listed", api.get("/api/feeds?limit=1").path("total").asLong(), to);
  }

  private void export(ApiClient api) throws IOException {
    Stopwatch watch = Stopwatch.createStarted();
    try (BufferedReader opml =
        new BufferedReader(
            new InputStreamReader(api.open(api.request("/api/opml").build()), UTF_8))) {
      requireAll("exported", opml.lines().filter(line -> line.contains("xmlUrl=")).count(), feeds);
    }
    System.out.printf("export: %s%n", watch);
  }

  private static void list(ApiClient api, String query) {
    long[] millis = new long[RUNS];
    long total = 0;
    for (int run = 0; run < RUNS; run++) {
      Stopwatch watch = Stopwatch.createStarted();
      JsonNode page = api.get("/api/feeds?" + query);
      millis[run] = watch.elapsed().toMillis();
      total = page.path("total").asLong();
    }
    Arrays.sort(millis);
    System.out.printf("?%s: %,d feeds, median %d ms%n", query, total, millis[RUNS / 2]);
  }

  private static void requireAll(String verb, long found, int imported) {
    if (found != imported) {
      throw new IllegalStateException("%,d of %,d feeds were %s".formatted(found, imported, verb));
    }
  }

  private static String entry(int feed) {
    return """
        {"url": "http://127.0.0.1:9/site-%1$d/category/news/feed.xml", "title": "The Daily Journal %1$d", \
        "topic": "t%2$d", "labels": {"desk": "d%3$d"}, "paused": true}
        """
        .formatted(feed, feed % 20, feed % 100);
  }
}
