package dev.penstock.bench.pipes;

import dev.penstock.bench.Benchmark;
import dev.penstock.testing.SharedData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Slow calls, in order for each key, with results exactly once. */
@Command(
    name = "io-pipe",
    aliases = "async-step",
    showDefaultValues = true,
    description =
        "Blocking calls of 100 ms for 10,000 keys, in the async step and in an io pipe, beside"
            + " parallel-consumer.")
public final class CallBenchmark implements Benchmark, Callable<Integer> {
  private static final Serde<String> TEXT = Serdes.String();
  private static final int BLOCKING_RECORDS = 300;
  private static final String STEP = "async-step";
  private static final String PIPE = "io-pipe";
  private static final String PEER = "parallel-consumer";
  private static final String BLOCKING = "mapValues";

  @Option(names = "--records")
  int records = 60_000;

  @Option(names = "--keys")
  int keys = 10_000;

  @Option(names = "--concurrency", description = "Calls at once.")
  int concurrency = 1000;

  @Option(names = "--rounds")
  int rounds = 3;

  @Option(names = "--warm-ups", description = "Rounds that come first and do not count.")
  int warmUps = 1;

  @Option(
      names = "--only",
      split = ",",
      description =
          "Any of async-step, io-pipe, parallel-consumer and mapValues. The last, a blocking call"
              + " on a thread for each partition, runs only if it is named.")
  List<String> only = new ArrayList<>();

  @Mixin Workers workers;

  @Override
  public Integer call() throws Exception {
    List<String> names =
        Rounds.chosen(only, List.of(STEP, PIPE, PEER), List.of(STEP, PIPE, PEER, BLOCKING));
    try (Track track = new Track();
        AutoCloseable stopping = workers) {
      Map<String, Track.Contender> contenders = new HashMap<>();
      for (String name : names) {
        contenders.put(name, contender(track, name));
      }
      Track.Backlog input = track.filled(records, keys);
      Track.Backlog few = track.filled(BLOCKING_RECORDS, keys);
      printRatios(
          Rounds.run(
              String.format("Calls a second, %,d at once", concurrency),
              names,
              warmUps,
              rounds,
              name ->
                  track.rate(
                      Objects.requireNonNull(contenders.get(name)),
                      name.equals(BLOCKING) ? few : input)));
    }
    return 0;
  }

  private void printRatios(Rounds rates) {
    double limit = Work.limit(concurrency);
    for (String own : List.of(STEP, PIPE)) {
      if (!rates.has(own)) {
        continue;
      }
      double rate = rates.median(own);
      Rounds.printAtLeast(
          String.format("%s over the limit of %,.0f", own, limit), rate / limit, 0.85);
      if (rates.has(PEER)) {
        Rounds.printAtLeast(
            own + " over " + PEER, rate / rates.median(PEER), own.equals(STEP) ? 2 : 1.5);
      }
      if (rates.has(BLOCKING)) {
        Rounds.printAtLeast(own + " over " + BLOCKING, rate / rates.median(BLOCKING), 100);
      }
    }
  }

  private Track.Contender contender(Track track, String name) throws IOException {
    return switch (name) {
      case STEP -> track.contender(workers.start(name, PenstockMain.Form.ASYNC_STEP), concurrency);
      case PIPE -> track.contender(workers.start(name, PenstockMain.Form.IO), concurrency);
      case PEER -> track.contender(parallelConsumer(), concurrency);
      default -> (from, to) -> mapValues(track, from, to);
    };
  }

  /** It reaches into Kafka's client, so it gets the version that it is built for. */
  private WorkerProcess parallelConsumer() throws IOException {
    Path client = SharedData.checkout().resolve("apps/bench/target/peer/kafka-clients.jar");
    return workers.start(
        PEER,
        client + File.pathSeparator + Workers.OWN_CLASS_PATH,
        ParallelConsumerMain.class.getName());
  }

  private static AutoCloseable mapValues(Track track, String from, String to) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(from, Consumed.with(TEXT, TEXT))
        .mapValues(value -> Work.blocking(Work.result(value)))
        .to(to, Produced.with(TEXT, TEXT));
    // With long polls, the first thread to join can take every record before the others have any.
    return track.streams(
        builder, Map.of("num.stream.threads", Track.PARTITIONS, "max.poll.records", 2));
  }
}
