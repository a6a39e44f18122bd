package dev.penstock.bench.pipes;

import com.google.common.math.Quantiles;
import dev.penstock.bench.Benchmark;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What the library costs where it adds nothing. */
@Command(
    name = "plain-pipes",
    showDefaultValues = true,
    description =
        "A filter and two maps over 512-byte records, beside the same topology written by hand.")
public final class PlainBenchmark implements Benchmark, Callable<Integer> {
  private static final Serde<String> TEXT = Serdes.String();
  private static final String OWN = "penstock";
  private static final String BY_HAND = "by-hand";
  private static final List<String> BOTH = List.of(OWN, BY_HAND);

  @Option(names = "--records")
  int records = 600_000;

  @Option(names = "--rounds", description = "Six or more give a confidence interval.")
  int rounds = 12;

  @Option(names = "--warm-ups", description = "Rounds that come first and do not count.")
  int warmUps = 2;

  @Option(names = "--only", split = ",", description = "Either penstock or by-hand.")
  List<String> only = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    List<String> names = Rounds.chosen(only, BOTH, BOTH);
    try (Track track = new Track()) {
      Track.Contender penstock =
          (from, to) -> {
            Pipeline p = Pipeline.named("plain");
            p.from("source", Topic.existing(from, TEXT))
                .filter("filled", value -> !value.isEmpty())
                .map("cut", value -> value.substring(1))
                .map("mark", value -> value + "!")
                .to(Topic.existing(to, TEXT));
            return track.host(p);
          };
      Track.Contender byHand =
          (from, to) -> {
            StreamsBuilder builder = new StreamsBuilder();
            builder.stream(from, Consumed.with(TEXT, TEXT))
                .filter((key, value) -> !value.isEmpty())
                .mapValues(value -> value.substring(1))
                .mapValues(value -> value + "!")
                .to(to, Produced.with(TEXT, TEXT));
            return track.streams(builder, Map.of());
          };
      Track.Backlog input = track.filled(records, 10_000);
      Rounds rates =
          Rounds.run(
              "Records a second",
              names,
              warmUps,
              rounds,
              name -> track.rate(name.equals(OWN) ? penstock : byHand, input));
      if (rates.has(OWN, BY_HAND)) {
        printRatios(rates.of(OWN), rates.of(BY_HAND));
      }
    }
    return 0;
  }

  /** The two runs of a round are close in time, so their ratio cancels most of the drift. */
  private static void printRatios(List<Double> own, List<Double> byHand) {
    List<Double> ratios =
        IntStream.range(0, own.size()).mapToObj(i -> own.get(i) / byHand.get(i)).toList();
    System.out.println(
        ratios.stream()
            .map(ratio -> String.format("%.3f", ratio))
            .collect(Collectors.joining(" ", "  each round's ratio: ", "")));
    System.out.printf(
        "  median ratio: %.3fx, %s%n",
        Quantiles.median().compute(ratios),
        MedianInterval.of(ratios)
            .map(
                interval ->
                    String.format(
                        "95%% confidence interval %.3f to %.3f: %s the target of 1.0x",
                        interval.low(), interval.high(), interval.comparedWith(1)))
            .orElse("with too few rounds to tell it from the target of 1.0x"));
  }
}
