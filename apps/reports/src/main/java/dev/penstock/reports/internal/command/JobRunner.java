package dev.penstock.reports.internal.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.node.Failure;
import dev.penstock.node.Node;
import dev.penstock.pipe.Job;
import dev.penstock.pipe.Jobs;
import dev.penstock.reports.Reports;
import dev.penstock.reports.internal.pipeline.ProgressCounter;
import dev.penstock.reports.internal.pipeline.ReportPipeline;
import dev.penstock.schemas.reports.ReportJob;
import dev.penstock.schemas.reports.ReportProgress;
import dev.penstock.schemas.reports.ReportResults;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * Submits a job, or rejoins one that an earlier command left running, and shows its progress until
 * it ends.
 */
record JobRunner(Node node, PrintWriter err) {
  private static final int REDRAW_MILLIS = 250;
  private static final int BAR_COLUMNS = 72;

  Job<ReportResults> run(ReportJob job) throws IOException, InterruptedException {
    Reports reports = node.application(Reports.class);
    Jobs<ReportJob, ReportResults> jobs = reports.jobs(node.context());
    SavedJobKey savedKey = SavedJobKey.open(node.context().folder(reports).resolve("running"), job);
    try (ProgressBar bar = bar(job.getFiles().size())) {
      String id = jobs.submit(job, savedKey.key()).get();
      CompletableFuture<Job<ReportResults>> ended = jobs.await(id);
      CompletableFuture<?> endedOrStopped = CompletableFuture.anyOf(ended, node.stopped());
      CompletableFuture<?> progressQuery = CompletableFuture.completedFuture(null);
      while (!isDoneSoon(endedOrStopped)) {
        progressQuery = progressQuery.isDone() ? showProgress(id, bar) : progressQuery;
      }
      if (!ended.isDone()) {
        throw new Failure("The node stopped. Run the same command again to carry on.");
      }
      bar.stepTo(bar.getMax());
      savedKey.remove();
      return ended.get();
    } catch (ExecutionException e) {
      throw new Failure(String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()), e);
    }
  }

  /**
   * Updates the progress bar. If the query fails, as it can during a rebalance, the bar stays as it
   * is.
   */
  private CompletableFuture<?> showProgress(String id, ProgressBar bar) {
    return node.context()
        .pipes()
        .space()
        .get(ReportPipeline.NAME, ProgressCounter.STORE, id)
        .thenAccept(
            progress ->
                bar.stepTo(
                    Math.max(
                        bar.getCurrent(), progress.map(ReportProgress::getFinished).orElse(0))));
  }

  private static boolean isDoneSoon(CompletableFuture<?> future)
      throws ExecutionException, InterruptedException {
    try {
      future.get(REDRAW_MILLIS, MILLISECONDS);
      return true;
    } catch (TimeoutException stillRunning) {
      return false;
    }
  }

  private ProgressBar bar(int reports) {
    return new ProgressBarBuilder()
        .setTaskName("Reports")
        .setInitialMax(reports)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(REDRAW_MILLIS)
        .setConsumer(
            new DelegatingProgressBarConsumer(line -> err.printf("\r%s", line), BAR_COLUMNS) {
              @Override
              public void close() {
                err.println();
              }
            })
        .build();
  }
}
