package dev.penstock.bench.news;

import dev.penstock.bench.Benchmark;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** As {@link PollBenchmark}, but all feeds are on one domain, whose limits have been raised. */
@Command(name = "news-domain", description = "Polls a second to one domain that allows it.")
public final class DomainBenchmark implements Benchmark, Callable<Integer> {
  @Mixin private NodeOptions options;
  @Mixin private PollRace race;

  @Option(names = "--feeds", description = "Default: 2000")
  private int feeds = 2_000;

  @Option(names = "--concurrency", description = "The requests at once that it allows. Default: 2")
  private int concurrency = 2;

  @Option(names = "--delay", description = "The delay that it asks for. Default: 0")
  private String delay = "0";

  @Override
  public Integer call() throws IOException, InterruptedException {
    String domain = Farm.address(0);
    try (Farm theirs = new Farm(1, PollRace.publisher(feeds));
        Farm ours = new Farm(1, PollRace.publisher(feeds));
        BareClient bare = new BareClient(feeds, theirs::url, concurrency)) {
      race.warmUp(bare);
      try (NewsNode node =
          options.start(
              "max-interval=10ms",
              "backfill=0",
              "domain-delay." + domain + "=" + delay,
              "domain-concurrency." + domain + "=" + concurrency)) {
        node.add(IntStream.range(0, feeds).mapToObj(ours::url));
        System.out.println(race.run(bare, theirs, node, ours) + " (target 1,000 polls/s)");
      }
    }
    return 0;
  }
}
