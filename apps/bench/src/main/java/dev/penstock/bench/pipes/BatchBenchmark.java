package dev.penstock.bench.pipes;

import dev.penstock.bench.Benchmark;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How near batched calls come to being always full and always in flight. */
@Command(
    name = "batches",
    showDefaultValues = true,
    description =
        "Blocking calls of 100 ms for batches of 50, keys in order, beside the most that the"
            + " concurrency allows.")
public final class BatchBenchmark implements Benchmark, Callable<Integer> {
  private static final String NAME = "ioBatch";

  @Option(names = "--records")
  int records = 100_000;

  @Option(names = "--keys")
  int keys = 10_000;

  @Option(names = "--concurrency", description = "Calls at once.")
  int concurrency = 20;

  @Option(names = "--rounds")
  int rounds = 3;

  @Option(names = "--warm-ups", description = "Rounds that come first and do not count.")
  int warmUps = 1;

  @Mixin Workers workers;

  @Override
  public Integer call() throws Exception {
    try (Track track = new Track();
        AutoCloseable stopping = workers) {
      Track.Contender pipe =
          track.contender(workers.start(NAME, PenstockMain.Form.IO_BATCH), concurrency);
      Track.Backlog input = track.filled(records, keys);
      Rounds rates =
          Rounds.run(
              String.format("Records a second, %,d calls at once", concurrency),
              List.of(NAME),
              warmUps,
              rounds,
              name -> track.rate(pipe, input));
      double limit = Work.limit(concurrency) * PenstockMain.BATCH.size();
      Rounds.printAtLeast(
          String.format("%s over the limit of %,.0f", NAME, limit),
          rates.median(NAME) / limit,
          0.9);
    }
    return 0;
  }
}
