package dev.penstock.news.internal.fetch;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.penstock.news.internal.feeds.Exchanges;
import dev.penstock.news.internal.schedule.PollNotes;
import dev.penstock.news.internal.schedule.PollTiming;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Flow;
import dev.penstock.pipe.Repeat;
import dev.penstock.pipe.RepeatContext;
import dev.penstock.pipe.RepeatingCall;
import dev.penstock.pipe.Throttle;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.FetchTask;
import dev.penstock.schemas.news.HubRequest;
import dev.penstock.schemas.news.PageRequest;
import dev.penstock.schemas.news.Poll;
import dev.penstock.schemas.news.Withdrawal;
import dev.penstock.web.WebUrl;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Polls each feed by its standing order, and makes the single requests that the feeds set asks for.
 * It reports only what is new to the feeds set.
 */
public final class FetchPipe implements RepeatingCall<FetchTask, Report> {

  /**
   * This is long because it includes the wait to parse a large body. The download itself has a much
   * shorter deadline.
   */
  private static final Duration TIMEOUT = Duration.ofHours(2);

  /** So many stalled requests to a domain may go on beside those that its limit counts. */
  private static final int MOST_STALLED_PER_DOMAIN = 4;

  private final BiFunction<Poll, Poller.Listener, CompletableFuture<PollOutcome>> poller;
  private final Function<HubRequest, CompletableFuture<List<FeedEvent>>> hubs;
  private final Pages pages;
  private final PollTiming timing;
  private final PollMeters meters;
  private final LargeReports largeReports = new LargeReports();
  private final Multiset<String> stalledDomains = ConcurrentHashMultiset.create();

  /** Takes one turn of the request for an item's page. */
  public interface Pages {
    CompletableFuture<Repeat<FetchTask, Report>> fetch(PageRequest request, RepeatContext context);
  }

  public FetchPipe(
      BiFunction<Poll, Poller.Listener, CompletableFuture<PollOutcome>> poller,
      Function<HubRequest, CompletableFuture<List<FeedEvent>>> hubs,
      Pages pages,
      PollTiming timing,
      MeterRegistry meters) {
    this.pages = pages;
    this.poller = poller;
    this.hubs = hubs;
    this.timing = timing;
    this.meters = new PollMeters(meters);
  }

  /**
   * Adds this pipe to the flow that reads {@link Exchanges#FETCH}, and returns the events for the
   * feeds set.
   */
  public Flow<FeedEvent> after(
      Flow<FetchTask> tasks, int concurrency, Function<String, Throttle> limits) {
    CallPolicy<FetchTask> policy =
        CallPolicy.<FetchTask>unordered(TIMEOUT)
            .concurrency(concurrency)
            .throttledBy(Exchanges::domain, limits);
    return tasks
        .keyBy("by-call", Exchanges::callKey)
        .tombstoneIf("withdraw", task -> task.getTask() instanceof Withdrawal)
        .repeat(Exchanges.POLLING_PIPE, policy, this)
        .perPartition()
        .keyBy("by-feed", Report::feed)
        .flatMap("report", Report::events);
  }

  @Override
  public Instant firstDue(FetchTask task, Instant now, Optional<Instant> lastCall) {
    if (task.getTask() instanceof Poll order && order.getSchedule() != null) {
      largeReports.answered(order.getFeed());
      return timing.firstDue(order.getSchedule(), order.getDue(), now, lastCall);
    }
    return now;
  }

  @Override
  public boolean isBackground(String key) {
    return Exchanges.isPageKey(key);
  }

  @Override
  public CompletableFuture<Repeat<FetchTask, Report>> call(FetchTask task, RepeatContext context) {
    if (task.getTask() instanceof PageRequest page) {
      return pages.fetch(page, context);
    }
    if (task.getTask() instanceof HubRequest request) {
      return hubs.apply(request).thenApply(events -> once(request.getFeed(), events));
    }
    Poll poll = (Poll) task.getTask();
    if (poll.getSchedule() == null) {
      return poll(poll, context).thenApply(outcome -> once(poll.getFeed(), outcome.events()));
    }
    StandingOrder order =
        new StandingOrder(poll, PollNotes.read(context.note()), context.lastCall(), timing);
    return poll(order.request(context.now()), context).thenApply(order::after);
  }

  private CompletableFuture<PollOutcome> poll(Poll poll, RepeatContext context) {
    long start = meters.started(context.due());
    Progress progress = new Progress(poll, context);
    return poller
        .apply(poll, progress)
        .thenApply(
            outcome -> {
              progress.end();
              meters.finished(outcome, start);
              if (!outcome.pause().isZero()) {
                context.pauseThrottleKey(outcome.pause());
              }
              return outcome;
            });
  }

  private static Repeat<FetchTask, Report> once(String feed, List<FeedEvent> events) {
    return Repeat.<FetchTask, Report>never().emitting(new Report(feed, events));
  }

  /** Lets other polls of a domain start once this one is no longer a load on it. */
  private final class Progress implements Poller.Listener {
    private final Poll poll;
    private final RepeatContext context;
    private @Nullable String stalledDomain;
    private boolean ended;

    Progress(Poll poll, RepeatContext context) {
      this.poll = poll;
      this.context = context;
    }

    @Override
    public synchronized void stalled() {
      if (stalledDomain == null && !ended) {
        stalledDomain = WebUrl.parse(poll.getUrl()).domain();
        if (stalledDomains.add(stalledDomain, 1) < MOST_STALLED_PER_DOMAIN) {
          context.releaseThrottleKey();
        }
      }
    }

    @Override
    public void downloaded() {
      end();
      context.releaseThrottleKey();
    }

    @Override
    public CompletableFuture<?> turnToReport(long bytes) {
      return largeReports.turnOf(poll.getFeed(), bytes);
    }

    synchronized void end() {
      if (stalledDomain != null && !ended) {
        stalledDomains.remove(stalledDomain);
      }
      ended = true;
    }
  }
}
