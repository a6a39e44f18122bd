package dev.penstock.bench.pipes;

import dev.penstock.bench.Benchmark;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Topic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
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
    description =
        "A filter and two maps over 512-byte records, beside the same topology written by hand.")
public final class PlainBenchmark implements Benchmark, Callable<Integer> {
  private static final Serde<String> TEXT = Serdes.String();

  @Option(names = "--records")
  int records = 1_500_000;

  @Option(names = "--rounds")
  int rounds = 5;

  @Override
  public Integer call() throws Exception {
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
      double[] rates =
          track.medians(List.of(penstock, byHand), track.filled(records, 10_000), records, rounds);
      System.out.printf(
          "Penstock %,.0f records/s, by hand %,.0f: %.2fx%n",
          rates[0], rates[1], rates[0] / rates[1]);
    }
    return 0;
  }
}
