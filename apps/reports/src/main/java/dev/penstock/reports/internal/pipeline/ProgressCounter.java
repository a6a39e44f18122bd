package dev.penstock.reports.internal.pipeline;

import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.KeyedPipe;
import dev.penstock.pipe.StateValue;
import dev.penstock.pipe.Store;
import dev.penstock.schemas.reports.ReportFindings;
import dev.penstock.schemas.reports.ReportProgress;
import dev.penstock.serdes.AvroSerdes;
import java.time.Duration;

/**
 * Counts each job's finished reports in a store that any node can query, and passes the reports on
 * unchanged.
 */
public final class ProgressCounter implements KeyedPipe<ReportFindings, ReportFindings> {
  /** The store of counts, whose key is the job's id. */
  public static final Store.OfValue<ReportProgress> STORE =
      Store.ofValue("progress", AvroSerdes.of(ReportProgress.class));

  private static final Duration KEPT = Duration.ofDays(1);

  ProgressCounter() {}

  @Override
  public void onRecord(ReportFindings report, KeyedContext<ReportFindings> context) {
    StateValue<ReportProgress> progress = context.state(STORE);
    progress.set(new ReportProgress(progress.get().map(ReportProgress::getFinished).orElse(0) + 1));
    context.setTimer("forget", context.now().plus(KEPT));
    context.emit(report);
  }

  @Override
  public void onTimer(String timer, KeyedContext<ReportFindings> context) {
    context.state(STORE).clear();
  }
}
