package dev.penstock.bench.pipes;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.penstock.bench.Benchmark;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Topic;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.SharedData;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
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

/** Slow calls, in order for each key, with results exactly once. */
@Command(
    name = "io-pipe",
    description =
        "Blocking calls of 100 ms for 10,000 keys, beside parallel-consumer and mapValues.")
public final class CallBenchmark implements Benchmark, Callable<Integer> {
  private static final Serde<String> TEXT = Serdes.String();
  private static final int KEYS = 10_000;
  private static final int BLOCKING_RECORDS = 300;

  @Option(names = "--records")
  int records = 100_000;

  @Option(names = "--concurrency")
  int concurrency = 1000;

  @Option(names = "--rounds")
  int rounds = 3;

  @Override
  public Integer call() throws Exception {
    try (Track track = new Track()) {
      String input = track.filled(records, KEYS);
      double[] rates =
          track.medians(
              List.of(
                  (from, to) -> penstock(track, from, to),
                  (from, to) -> parallelConsumer(track, from, to)),
              input,
              records,
              rounds);
      double blocking =
          track
              .medians(
                  List.of((from, to) -> mapValues(track, from, to)),
                  track.filled(BLOCKING_RECORDS, KEYS),
                  BLOCKING_RECORDS,
                  rounds)[0];
      System.out.printf("Penstock %,.0f calls/s, of %,d possible%n", rates[0], concurrency * 10);
      System.out.printf("parallel-consumer %,.0f: %.2fx%n", rates[1], rates[0] / rates[1]);
      System.out.printf(
          "mapValues, a thread a partition, %,.0f: %.0fx%n", blocking, rates[0] / blocking);
    }
    return 0;
  }

  static String slowCall(String value) {
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    return value;
  }

  private AutoCloseable penstock(Track track, String from, String to) {
    Pipeline p = Pipeline.named("calls");
    p.from("source", Topic.existing(from, TEXT))
        .io(
            "call",
            CallPolicy.<String>orderedByKey(Duration.ofSeconds(10)).concurrency(concurrency),
            (value, call) -> slowCall(value))
        .to(Topic.existing(to, TEXT));
    return track.host(p);
  }

  /**
   * It reaches into Kafka's client, so it runs in a process with the version that it is built for.
   */
  private AutoCloseable parallelConsumer(Track track, String from, String to) {
    Path client = SharedData.checkout().resolve("apps/bench/target/peer/kafka-clients.jar");
    return ChildProcess.start(
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            client + File.pathSeparator + System.getProperty("java.class.path"),
            ParallelConsumerMain.class.getName(),
            track.settings().getProperty("bootstrap.servers"),
            from,
            to,
            String.valueOf(concurrency)));
  }

  private static AutoCloseable mapValues(Track track, String from, String to) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(from, Consumed.with(TEXT, TEXT))
        .mapValues(CallBenchmark::slowCall)
        .to(to, Produced.with(TEXT, TEXT));
    // With long polls, the first thread to join can take every record before the others have any.
    return track.streams(
        builder, Map.of("num.stream.threads", Track.PARTITIONS, "max.poll.records", 2));
  }
}
