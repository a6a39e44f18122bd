package dev.penstock.bench.news;

import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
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

  @Mixin private NodeOptions options;
  @Mixin private PollRace race;

  @Option(names = "--feeds", description = "Default: 5000")
  private int feeds = 5_000;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Farm theirs = new Farm(HOSTS, PollRace.publisher(feeds));
        Farm ours = new Farm(HOSTS, PollRace.publisher(feeds));
        BareClient bare = new BareClient(feeds, theirs::url, HOSTS * PER_HOST)) {
      race.warmUp(bare);
      try (NewsNode node = options.start("max-interval=10ms", "domain-delay=0", "backfill=0")) {
        node.add(IntStream.range(0, feeds).mapToObj(ours::url));
        System.out.println(race.run(bare, theirs, node, ours) + " (target 0.35x)");
      }
    }
    return 0;
  }
}
