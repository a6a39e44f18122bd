package dev.penstock.news.internal.feeds;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.penstock.news.internal.identity.Digests;
import dev.penstock.news.internal.schedule.IntervalBounds;
import dev.penstock.news.internal.schedule.PollInterval;
import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.StateMap;
import dev.penstock.schemas.news.Document;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FetchTask;
import dev.penstock.schemas.news.FetchedItem;
import dev.penstock.schemas.news.ItemBatch;
import dev.penstock.schemas.news.NewsItem;
import dev.penstock.schemas.news.Poll;
import dev.penstock.schemas.news.PollFailure;
import dev.penstock.schemas.news.PollSuccess;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts one feed's polls and applies their results. At most one poll is in progress, and its
 * result decides when the next is due. Each poll has a number, its generation, so that the result
 * of a poll that has been replaced can be ignored.
 */
record PollScheduler(Feed feed, FeedRules rules, KeyedContext<NewsItem> context) {
  static final String TIMER = "poll";

  private static final long NO_POLL = 0;

  /** Some servers answer 304 even after a change, so a download is unconditional this often. */
  private static final Duration FULL_DOWNLOAD_EVERY = Duration.ofDays(1);

  /** A poll with no result after this long is replaced. It may have become a dead letter. */
  private static final Duration POLL_TIMEOUT = Duration.ofDays(2);

  void start() {
    forgetCurrentPoll();
    Instant now = context.now();
    // The generation is random and never zero. A counter would start again when a feed is removed
    // and added again, and the new feed could then accept a result meant for the old one.
    feed.setGeneration(rules.random().nextLong() | 1);
    feed.setNextPoll(Comparators.min(now, requireNonNullElse(feed.getNextPoll(), now)));
    Instant downloaded = feed.getLastDownload();
    boolean conditional = downloaded != null && now.isBefore(downloaded.plus(FULL_DOWNLOAD_EVERY));
    send(
        new Poll(
            feed.getId(),
            feed.getGeneration(),
            feed.getNextPoll(),
            feed.getUrl(),
            feed.getUrl(),
            /* redirects= */ 0,
            /* temporary= */ false,
            /* discover= */ downloaded == null,
            feed.getAccess(),
            conditional ? feed.getValidators() : FeedEdits.noValidators(),
            ByteBuffer.wrap(context.state(Stores.LAST_DIGESTS).get().orElse(new byte[0])),
            feed.getLastSuccess() == null ? rules.backfillOf(feed) : null));
    context.setTimer(TIMER, now.plus(POLL_TIMEOUT));
  }

  void stop() {
    forgetCurrentPoll();
    feed.setNextPoll(null);
    context.cancelTimer(TIMER);
  }

  /**
   * Clears the validators and any failure, and then polls at once unless the feed is paused. It is
   * called when the feed's URL, its credentials or its paused setting change.
   */
  void restart() {
    feed.setValidators(FeedEdits.noValidators());
    feed.setFailures(0);
    feed.setLastError(null);
    feed.setGone(false);
    if (feed.getPaused()) {
      stop();
    } else {
      start();
    }
  }

  void refresh() {
    if (feed.getGeneration() == NO_POLL) {
      start();
    } else {
      feed.setRefreshWanted(true);
    }
  }

  /** Moves the next poll so that it is within the feed's new interval bounds. */
  void reschedule() {
    if (feed.getGeneration() == NO_POLL && feed.getNextPoll() != null) {
      IntervalBounds bounds = rules.intervalsOf(feed);
      Duration wait = Duration.between(feed.getLastPoll(), feed.getNextPoll());
      wait = Comparators.max(bounds.min(), Comparators.min(wait, bounds.max()));
      scheduleAt(feed.getLastPoll().plus(wait));
    }
  }

  /**
   * Sends on a poll that was redirected to another domain, so that it keeps to the limits there.
   */
  void followRedirect(Poll poll) {
    if (poll.getGeneration() == feed.getGeneration()) {
      send(poll);
    }
  }

  /** Stores a batch of items until the result of their poll arrives. */
  void stage(ItemBatch batch) {
    if (batch.getGeneration() == feed.getGeneration()) {
      context.state(Stores.STAGED).put(String.valueOf(feed.getStaged()), batch);
      feed.setStaged(feed.getStaged() + 1);
    }
  }

  void onSuccess(PollSuccess success) {
    if (success.getGeneration() != feed.getGeneration()) {
      return;
    }
    if (!success.getUrl().equals(feed.getUrl())) {
      feed.setUrl(success.getUrl());
      Aliases.moved(feed, context);
    }
    if (success.getDocument() != null) {
      read(success.getDocument(), success.getTime());
    }
    if (success.getDownloaded()) {
      feed.setLastDownload(success.getTime());
    }
    feed.setValidators(success.getValidators());
    feed.setLastSuccess(success.getTime());
    feed.setFailures(0);
    feed.setLastError(null);
    feed.setGone(false);

    Instant lastItem = requireNonNullElse(feed.getLastItem(), success.getTime());
    feed.setLastItem(lastItem);
    Duration hint = Duration.ofMillis(Math.max(feed.getTtl(), success.getFreshFor()));
    finish(
        success.getTime(),
        PollInterval.afterSuccess(
            rules.intervalsOf(feed),
            Duration.ofMillis(feed.getPostingGap()),
            Duration.between(lastItem, success.getTime()),
            Comparators.max(hint, new HubSubscriber(feed, rules, context).leaseRemaining()),
            rules.random().nextDouble()));
  }

  void onFailure(PollFailure failure) {
    if (failure.getGeneration() != feed.getGeneration()) {
      return;
    }
    DomainPauses.announce(failure, context);
    feed.setFailures(feed.getFailures() + 1);
    feed.setLastError(failure.getError());
    feed.setGone(failure.getGone());
    if (feed.getGone()) {
      new HubSubscriber(feed, rules, context).unsubscribe();
    }
    Duration backOff =
        PollInterval.afterFailure(
            rules.intervalsOf(feed), feed.getFailures(), rules.random().nextDouble());
    finish(failure.getTime(), Comparators.max(backOff, Duration.ofMillis(failure.getRetryAfter())));
  }

  private void read(Document document, Instant time) {
    feed.setTitle(document.getTitle());
    feed.setTtl(document.getTtl());
    feed.setWarning(document.getWarning());
    List<FetchedItem> items = new ArrayList<>(document.getItems());
    StateMap<ItemBatch> staged = context.state(Stores.STAGED);
    for (int batch = 0; batch < feed.getStaged(); batch++) {
      items.addAll(staged.get(String.valueOf(batch)).orElseThrow().getItems());
    }
    new ItemPublisher(feed, rules, context).publishChanges(document, items, time);
    context.state(Stores.LAST_DIGESTS).set(Digests.pack(document.getPrints()));
    if (document.getWhole()) {
      new HubSubscriber(feed, rules, context).subscribeTo(document.getHub());
    }
  }

  private void finish(Instant time, Duration wait) {
    feed.setLastPoll(time);
    if (feed.getRefreshWanted()) {
      start();
    } else if (feed.getPaused() || feed.getGone()) {
      stop();
    } else {
      forgetCurrentPoll();
      scheduleAt(time.plus(wait));
    }
  }

  private void scheduleAt(Instant due) {
    feed.setNextPoll(due);
    context.setTimer(TIMER, due);
  }

  private void forgetCurrentPoll() {
    for (int batch = 0; batch < feed.getStaged(); batch++) {
      context.state(Stores.STAGED).remove(String.valueOf(batch));
    }
    feed.setStaged(0);
    feed.setGeneration(NO_POLL);
    feed.setRefreshWanted(false);
  }

  private void send(Poll poll) {
    context.send(Exchanges.FETCH, feed.getId(), new FetchTask(poll));
  }
}
