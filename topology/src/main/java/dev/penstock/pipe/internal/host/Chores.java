package dev.penstock.pipe.internal.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.internal.calls.ThreadWorkers;
import dev.penstock.pipe.internal.cluster.Purger;
import dev.penstock.pipe.internal.jobs.JobDesk;
import dev.penstock.pipe.internal.registry.Pulse;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.streams.SetRunner;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does by the clock: heartbeats, purging, and asking after awaited jobs. */
final class Chores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
  private static final long PURGE_MILLIS = 30_000;
  private static final long RECHECK_MILLIS = 2000;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(ThreadWorkers.daemons("chores"));
  private final Admin admin;
  private final Purger purger;

  Chores(Admin admin, String namespace) {
    this.admin = admin;
    this.purger = new Purger(admin, namespace);
  }

  void serve(SetRunner runner, Pulse pulse) {
    every(
        Pulse.BUSY_MILLIS,
        () -> {
          pulse.beat(System.currentTimeMillis());
          measurePaused(runner);
        });
    every(PURGE_MILLIS, () -> purger.purge(runner.context().set(), runner.partitions()));
  }

  void serve(JobDesk desk) {
    every(RECHECK_MILLIS, desk::recheck);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void measurePaused(SetRunner runner) {
    for (TopicPartition partition : runner.paused()) {
      admin
          .listOffsets(Map.of(partition, OffsetSpec.latest()))
          .partitionResult(partition)
          .toCompletionStage()
          .thenAccept(end -> runner.noteEnd(partition, end.offset()));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A chore that fails is logged, and goes on.
  private void every(long millis, Runnable chore) {
    timer.scheduleWithFixedDelay(
        () -> {
          try {
            chore.run();
          } catch (RuntimeException e) {
            LOG.warn("A background task failed: {}", Failures.oneLine(e));
          }
        },
        millis,
        millis,
        MILLISECONDS);
  }
}
