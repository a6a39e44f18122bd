package dev.penstock.news.internal.feeds;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.penstock.node.Problem;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Replies;
import dev.penstock.schemas.news.AddFeed;
import dev.penstock.schemas.news.ChangeFeed;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedSettings;
import dev.penstock.schemas.news.RemoveFeed;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Adds, changes and removes feeds. When a future completes, the change is durable and every read
 * shows it. If it is durable but has not been applied in time, the future fails with a 503 {@link
 * Problem} for which {@link #isPending} is true.
 */
public final class FeedCommands {
  private static final String PENDING = "change-pending";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A list goes in batches, each applied before the next, so other events never wait long. */
  private static final int BATCH = 5_000;

  /** A batch is waited for this many times as long as one change. */
  private static final int BATCH_PATIENCE = 3;

  private final PipeHost host;
  private final FeedDirectory directory;
  private final Duration patience;

  /**
   * A feed to add.
   *
   * @param id the id of the feed that has its URL, or else the id that the URL gives
   */
  public record Addition(String id, FeedSettings settings) {
    public static Addition of(FeedSettings settings) {
      return new Addition(FeedEdits.idOf(settings.getUrl()), settings);
    }
  }

  public FeedCommands(PipeHost host, FeedDirectory directory) {
    this(host, directory, PATIENCE);
  }

  FeedCommands(PipeHost host, FeedDirectory directory, Duration patience) {
    this.host = host;
    this.directory = directory;
    this.patience = patience;
  }

  /** Tells whether a failure says only that a change, which is durable, cannot be read yet. */
  public static boolean isPending(Throwable failure) {
    return Throwables.getRootCause(failure) instanceof Problem problem
        && problem.kind().equals(PENDING);
  }

  /** Adds a feed, or applies the settings to the one that has this URL. */
  public CompletableFuture<Feed> add(Addition feed) {
    long stamp = stamp();
    return send(feed, stamp).thenCompose(sent -> applied(feed, stamp, patience));
  }

  /** Adds the feeds of a list. All are stored even if the feeds set stops applying them. */
  public CompletableFuture<Void> addAll(List<Addition> feeds) {
    CompletableFuture<Boolean> keepingUp = completedFuture(true);
    for (List<Addition> batch : Lists.partition(feeds, BATCH)) {
      keepingUp = keepingUp.thenComposeAsync(awaited -> addBatch(batch, awaited));
    }
    return keepingUp.thenCompose(
        applied -> applied ? completedFuture(null) : failedFuture(pending()));
  }

  /** Changes a feed. It gives nothing if the feed was removed meanwhile. */
  public CompletableFuture<Optional<Feed>> change(Feed feed, FeedSettings settings) {
    String id = feed.getId();
    long stamp = Math.max(stamp(), feed.getStamp() + 1);
    return directory
        .tell(id, new ChangeFeed(settings, stamp))
        .thenCompose(sent -> stampedOrRemoved(id, stamp))
        .thenCompose(
            found -> found.isEmpty() ? completedFuture(found) : confirmed(found.get(), stamp))
        .thenCompose(found -> findable(settings, found));
  }

  public CompletableFuture<?> remove(Feed feed) {
    // A feed that someone has added again since the removal has a later time of addition.
    return directory
        .tell(feed.getId(), new RemoveFeed())
        .thenCompose(
            sent ->
                await(
                    () -> directory.find(feed.getId()),
                    found -> found.isEmpty() || !found.get().getAdded().equals(feed.getAdded())));
  }

  /** Sends a batch, and returns whether it was waited for and has been applied. */
  private CompletableFuture<Boolean> addBatch(List<Addition> batch, boolean awaited) {
    long stamp = stamp();
    CompletableFuture<Void> sent =
        CompletableFuture.allOf(
            batch.stream().map(feed -> send(feed, stamp)).toArray(CompletableFuture<?>[]::new));
    if (!awaited) {
      return sent.thenApply(done -> false);
    }
    // A partition applies its events in order, so its last one stands for all of them.
    Map<Integer, Addition> lasts = new HashMap<>();
    batch.forEach(feed -> lasts.put(host.partitionOf(feed.id()), feed));
    // They are waited for in turn, because reading them all at once would slow the partitions.
    CompletableFuture<?> applied = sent;
    for (Addition last : lasts.values()) {
      applied =
          applied.thenCompose(done -> applied(last, stamp, patience.multipliedBy(BATCH_PATIENCE)));
    }
    return applied
        .thenApply(done -> true)
        .exceptionallyCompose(
            failure -> isPending(failure) ? completedFuture(false) : failedFuture(failure));
  }

  private CompletableFuture<Void> send(Addition feed, long stamp) {
    return directory.tell(feed.id(), new AddFeed(feed.settings(), stamp));
  }

  private CompletableFuture<Feed> applied(Addition addition, long stamp, Duration longest) {
    return await(
            () -> directory.findByUrlId(addition.id()),
            found -> found.isPresent() && found.get().getStamp() >= stamp,
            longest)
        .thenApply(Optional::orElseThrow)
        .thenCompose(feed -> confirmed(feed, stamp).thenApply(later -> later.orElse(feed)));
  }

  /**
   * Makes sure that the command with this stamp, which is durable, has been applied. A greater
   * stamp on the feed does not prove it, because another command may have overtaken this one. In
   * that case an empty change is sent after both, and is waited for.
   */
  private CompletableFuture<Optional<Feed>> confirmed(Feed feed, long stamp) {
    if (feed.getStamp() == stamp) {
      return completedFuture(Optional.of(feed));
    }
    long later = Math.max(stamp(), feed.getStamp() + 1);
    return directory
        .tell(feed.getId(), new ChangeFeed(new FeedSettings(), later))
        .thenCompose(sent -> stampedOrRemoved(feed.getId(), later));
  }

  /** Waits until a feed is found by its new URL, which another partition records. */
  private CompletableFuture<Optional<Feed>> findable(FeedSettings settings, Optional<Feed> feed) {
    return feed.isEmpty() || !feed.get().getUrl().equals(settings.getUrl())
        ? completedFuture(feed)
        : await(() -> directory.findByUrl(settings.getUrl()), Optional::isPresent)
            .thenApply(found -> feed);
  }

  private CompletableFuture<Optional<Feed>> stampedOrRemoved(String id, long stamp) {
    return await(
        () -> directory.find(id), found -> found.isEmpty() || found.get().getStamp() >= stamp);
  }

  /** Reads again and again until the condition holds. */
  private <T> CompletableFuture<T> await(
      Supplier<CompletableFuture<T>> read, Predicate<T> condition) {
    return await(read, condition, patience);
  }

  private static <T> CompletableFuture<T> await(
      Supplier<CompletableFuture<T>> read, Predicate<T> condition, Duration longest) {
    return Replies.lookUp(() -> read.get().thenApply(value -> Optional.of(value).filter(condition)))
        .orTimeout(longest.toMillis(), MILLISECONDS)
        .exceptionallyComposeAsync(
            failure -> failedFuture(failure instanceof TimeoutException ? pending() : failure));
  }

  private static Problem pending() {
    return new Problem(
            503,
            PENDING,
            "The change is stored and will take effect, but the feeds set has not applied it yet."
                + " It is safe to repeat. See 'penstock status'.")
        .withRetryAfter(Duration.ofSeconds(5));
  }

  private static long stamp() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }
}
