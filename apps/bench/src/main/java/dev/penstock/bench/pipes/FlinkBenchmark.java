package dev.penstock.bench.pipes;

import dev.penstock.bench.Benchmark;
import dev.penstock.testing.SharedData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The rate from a backlog, and the time until a result is readable, beside Flink's async I/O. */
@Command(
    name = "flink",
    showDefaultValues = true,
    description =
        "Non-blocking calls of 100 ms, exactly once, beside Flink with checkpoints at 100 ms and"
            + " at 1 s.")
public final class FlinkBenchmark implements Benchmark, Callable<Integer> {
  private static final String OWN = "penstock";
  private static final String OFTEN = "flink-100ms";
  private static final String SELDOM = "flink-1s";
  private static final List<String> ALL = List.of(OWN, OFTEN, SELDOM);

  /** The ways in which Flink's Kafka sink can name its transactions. */
  enum Naming {
    POOLING,
    INCREMENTING
  }

  @Option(
      names = "--concurrency",
      split = ",",
      defaultValue = "10000,1000",
      description = "Calls at once, in all. Each number is measured in turn.")
  List<Integer> concurrencies;

  @Option(
      names = "--records",
      description = "The backlog. By default 60 records for each call at once, up to 400,000.")
  @Nullable Integer records;

  @Option(
      names = "--keys",
      description = "Penstock makes one call at a time for a key. Flink has no such limit.")
  int keys = 10_000;

  @Option(names = "--load", description = "Records a second while results are timed.")
  int load = 2000;

  @Option(names = "--seconds", description = "How long results are timed in a round; 0 for never.")
  int seconds = 3;

  @Option(names = "--rounds")
  int rounds = 3;

  @Option(
      names = "--warm-ups",
      description = "Rounds that do not count, at the first concurrency. The JVMs then stay warm.")
  int warmUps = 1;

  @Option(names = "--parallelism", description = "Flink's subtasks, which share the concurrency.")
  int parallelism = 2;

  @Option(
      names = "--transaction-naming",
      description = "That of Flink's sink: ${COMPLETION-CANDIDATES}.")
  Naming naming = Naming.POOLING;

  @Option(names = "--only", split = ",", description = "Any of penstock, flink-100ms and flink-1s.")
  List<String> only = new ArrayList<>();

  @Mixin Workers workers;

  @Override
  public Integer call() throws Exception {
    List<String> names = Rounds.chosen(only, ALL, ALL);
    if (parallelism < 1
        || Track.PARTITIONS % parallelism != 0
        || concurrencies.stream().anyMatch(calls -> calls % parallelism != 0)) {
      throw new IllegalArgumentException(
          "--parallelism must divide each concurrency and the "
              + Track.PARTITIONS
              + " partitions, or Flink would make fewer calls at once");
    }
    try (Track track = new Track();
        AutoCloseable stopping = workers) {
      Map<String, WorkerProcess> jvms = new HashMap<>();
      for (String name : names) {
        jvms.put(name, start(name));
      }
      int warmUpsLeft = warmUps;
      for (int concurrency : concurrencies) {
        Function<String, Track.Contender> contenders =
            name -> track.contender(Objects.requireNonNull(jvms.get(name)), concurrency);
        compareRates(track, names, contenders, concurrency, warmUpsLeft);
        if (seconds > 0) {
          compareTimes(track, names, contenders, concurrency, warmUpsLeft);
        }
        warmUpsLeft = 0;
      }
    }
    return 0;
  }

  private void compareRates(
      Track track,
      List<String> names,
      Function<String, Track.Contender> contenders,
      int concurrency,
      int warmUpsLeft)
      throws Exception {
    Track.Backlog input =
        track.filled(records == null ? Math.min(60 * concurrency, 400_000) : records, keys);
    Rounds rates =
        Rounds.run(
            String.format(
                "Records a second from a backlog of %,d, %,d keys, %,d calls at once (limit %,.0f)",
                input.records(), keys, concurrency, Work.limit(concurrency)),
            names,
            warmUpsLeft,
            rounds,
            name -> track.rate(contenders.apply(name), input));
    if (rates.has(OWN, OFTEN, SELDOM)) {
      double better = Math.max(rates.median(OFTEN), rates.median(SELDOM));
      Rounds.printAtLeast(OWN + " over Flink's better rate", rates.median(OWN) / better, 1);
    }
  }

  private void compareTimes(
      Track track,
      List<String> names,
      Function<String, Track.Contender> contenders,
      int concurrency,
      int warmUpsLeft)
      throws Exception {
    SteadyLoad steady = new SteadyLoad(track, load, seconds, keys);
    Rounds times =
        Rounds.run(
            String.format(
                "Median ms until a result is readable, at %,d records a second, %,d calls at once",
                load, concurrency),
            names,
            warmUpsLeft,
            rounds,
            name -> steady.medianMillis(contenders.apply(name)));
    if (times.has(OWN, OFTEN, SELDOM)) {
      double better = Math.min(times.median(OFTEN), times.median(SELDOM));
      Rounds.printAtMost(OWN + " over Flink's better time", times.median(OWN) / better, 1);
    }
  }

  private WorkerProcess start(String name) throws IOException {
    if (name.equals(OWN)) {
      return workers.start(name, PenstockMain.Form.IO_ASYNC);
    }
    Path built = SharedData.checkout().resolve("apps/bench/target");
    return workers.start(
        name,
        built.resolve("classes")
            + File.pathSeparator
            + Files.readString(built.resolve("flink-classpath")).strip(),
        // This JVM has no Flink, so it cannot load the class to ask for its name.
        FlinkBenchmark.class.getPackageName() + ".FlinkMain",
        name.equals(OFTEN) ? "100" : "1000",
        String.valueOf(parallelism),
        naming.name());
  }
}
