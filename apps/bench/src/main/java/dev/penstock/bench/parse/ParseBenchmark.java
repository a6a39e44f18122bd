package dev.penstock.bench.parse;

import com.rometools.rome.io.FeedException;
import com.rometools.rome.io.SyndFeedInput;
import com.rometools.rome.io.XmlReader;
import dev.penstock.bench.Benchmark;
import dev.penstock.news.internal.parse.FeedParser;
import dev.penstock.news.internal.parse.UnreadableFeedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Parses the same documents with Penstock and with ROME, on one thread, from bytes in memory to
 * items with all their fields. Neither cleans HTML. Only documents that both can read are timed.
 */
@Command(name = "parse", description = "Parsing real feeds, beside ROME.")
public final class ParseBenchmark implements Benchmark, Callable<Integer> {
  private static final int UNREADABLE = -1;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ROUNDS = 5;

  @Parameters(arity = "0..1", description = "A folder of feeds. Default: ../shared/data/feeds/real")
  private Path folder = Path.of("../shared/data/feeds/real");

  @Option(names = "--round", description = "The length of one parser's round. Default: 4s")
  private Duration round = Duration.ofSeconds(4);

  @Override
  public Integer call() throws IOException {
    List<byte[]> all = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        all.add(Files.readAllBytes(file));
      }
    }
    List<byte[]> ours = all.stream().filter(feed -> penstock(feed) != UNREADABLE).toList();
    List<byte[]> common = ours.stream().filter(feed -> rome(feed) != UNREADABLE).toList();
    System.out.printf(
        "%d files: Penstock reads %d, and ROME %d of those%n",
        all.size(), ours.size(), common.size());
    List<Double> ratios = new ArrayList<>();
    for (int i = 1 - WARM_UP_ROUNDS; i <= ROUNDS; i++) {
      double penstock = megabytesPerSecond(common, ParseBenchmark::penstock);
      double rome = megabytesPerSecond(common, ParseBenchmark::rome);
      if (i > 0) {
        System.out.printf("round %d: Penstock %.1f MB/s, ROME %.1f MB/s%n", i, penstock, rome);
        ratios.add(penstock / rome);
      }
    }
    ratios.sort(null);
    System.out.printf("median: %.2fx ROME (target: 3x)%n", ratios.get(ROUNDS / 2));
    return 0;
  }

  private double megabytesPerSecond(List<byte[]> feeds, ToIntFunction<byte[]> parser) {
    long start = System.nanoTime();
    long bytes = 0;
    while (System.nanoTime() - start < round.toNanos()) {
      for (byte[] feed : feeds) {
        bytes += parser.applyAsInt(feed) == UNREADABLE ? 0 : feed.length;
      }
    }
    return bytes * 1e3 / (System.nanoTime() - start);
  }

  private static int penstock(byte[] feed) {
    try {
      return FeedParser.parse(feed, null, "https://example.org/feed").items().size();
    } catch (UnreadableFeedException e) {
      return UNREADABLE;
    }
  }

  private static int rome(byte[] feed) {
    SyndFeedInput input = new SyndFeedInput();
    input.setAllowDoctypes(true);
    try (XmlReader text = new XmlReader(new ByteArrayInputStream(feed))) {
      return input.build(text).getEntries().size();
    } catch (IOException | FeedException | IllegalArgumentException e) {
      return UNREADABLE;
    }
  }
}
