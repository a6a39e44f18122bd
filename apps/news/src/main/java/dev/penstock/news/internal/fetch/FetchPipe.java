package dev.penstock.news.internal.fetch;

import dev.penstock.news.internal.feeds.Exchanges;
import dev.penstock.news.internal.http.FetchException;
import dev.penstock.pipe.AsyncCall;
import dev.penstock.pipe.CallContext;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Flow;
import dev.penstock.pipe.Throttle;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.FetchTask;
import dev.penstock.schemas.news.HubRequest;
import dev.penstock.schemas.news.Poll;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes the polls and hub requests that the feeds set asks for, and sends their results back. */
public final class FetchPipe implements AsyncCall<FetchTask, List<FeedEvent>> {
  /**
   * This is long because it includes the wait to parse a large body. The download itself has a much
   * shorter deadline.
   */
  private static final Duration TIMEOUT = Duration.ofHours(2);

  private final Supplier<Poller> poller;
  private final Function<HubRequest, CompletableFuture<List<FeedEvent>>> hubs;
  private final PollMeters meters;

  public FetchPipe(
      Supplier<Poller> poller,
      Function<HubRequest, CompletableFuture<List<FeedEvent>>> hubs,
      MeterRegistry meters) {
    this.poller = poller;
    this.hubs = hubs;
    this.meters = new PollMeters(meters);
  }

  /** Adds this pipe to the flow that reads {@link Exchanges#FETCH}. */
  public void addAfter(Flow<FetchTask> tasks, int concurrency, Function<String, Throttle> limits) {
    // The queue needs no gate, because each feed has at most one poll in it. One attempt is enough,
    // because the feeds set schedules the retries.
    CallPolicy<FetchTask> policy =
        CallPolicy.<FetchTask>unordered(TIMEOUT)
            .concurrency(concurrency)
            .throttledBy(Exchanges::domain, limits)
            .attempts(1)
            .ungated();
    tasks.ioAsync("download", policy, this).flatMap("report", events -> events).to(Exchanges.FEEDS);
  }

  @Override
  public CompletableFuture<List<FeedEvent>> call(FetchTask task, CallContext context) {
    return task.getTask() instanceof HubRequest request
        ? hubs.apply(request)
        : poll((Poll) task.getTask(), context);
  }

  private CompletableFuture<List<FeedEvent>> poll(Poll poll, CallContext context) {
    long start = meters.started(poll);
    return poller
        .get()
        .poll(poll)
        .thenApply(
            outcome -> {
              meters.finished(outcome, start);
              if (!outcome.pause().isZero()) {
                context.pauseThrottleKey(outcome.pause());
              }
              return outcome.events();
            });
  }

  @Override
  public Optional<List<FeedEvent>> recover(FetchTask task, Throwable cause) {
    return Optional.of(
        task.getTask() instanceof Poll poll
            ? poller.get().failed(poll, FetchException.of(cause)).events()
            : List.of());
  }
}
