package dev.penstock.news.internal.feeds;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.penstock.node.Page;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.Replies;
import dev.penstock.schemas.news.AddFeed;
import dev.penstock.schemas.news.ChangeFeed;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.FeedSettings;
import dev.penstock.schemas.news.RemoveFeed;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The feeds of the whole cluster, from outside the pipeline. A change is durable when its future
 * completes, and can be read back by then unless the feeds set is stopped or far behind.
 */
public final class FeedDirectory {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final int MAX_PAUSES = 1_000;
  private static final int SENDS_AT_ONCE = 1_000;

  /**
   * How many of a list's last additions are waited for. That many fall in every partition, and each
   * partition applies its own in order, so the whole list has been applied once they have.
   */
  private static final int AWAITED_ADDITIONS = 64;

  private final PipeHost host;
  private final Supplier<CompletableFuture<Map<String, Instant>>> pauses =
      Suppliers.memoizeWithExpiration(this::readPauses, Duration.ofSeconds(1));

  public FeedDirectory(PipeHost host) {
    this.host = host;
  }

  public CompletableFuture<Optional<Feed>> find(String id) {
    return host.space().get(Exchanges.PIPELINE, Stores.FEEDS, id);
  }

  /** Finds the feed that was added under this URL, or has moved to it. */
  public CompletableFuture<Optional<Feed>> findByUrl(String url) {
    String id = FeedEdits.idOf(url);
    return find(id)
        .thenCompose(
            feed ->
                feed.isPresent()
                    ? completedFuture(feed)
                    : host.space()
                        .get(Exchanges.PIPELINE, Stores.ALIASES, id)
                        .thenCompose(alias -> alias.map(this::find).orElse(completedFuture(feed))));
  }

  /** Reads feeds in the order of their ids. {@code after} is empty for the first page. */
  public CompletableFuture<Page<Feed>> page(String after, int limit) {
    return host.space()
        .scan(Exchanges.PIPELINE, Stores.FEEDS, "", after, limit)
        .thenApply(
            page ->
                new Page<>(
                    page.items().stream().map(PipeSpace.Entry::value).toList(),
                    page.next().orElse(null)));
  }

  /** Returns the domains that have asked to be left alone, and until when; none if unknown. */
  public CompletableFuture<Map<String, Instant>> pauses() {
    return pauses.get();
  }

  private CompletableFuture<Map<String, Instant>> readPauses() {
    return host.space()
        .scan(Exchanges.PIPELINE, Stores.PAUSES, "", "", MAX_PAUSES)
        .thenApply(
            page ->
                page.items().stream()
                    .collect(toMap(PipeSpace.Entry::key, entry -> entry.value().getUntil())))
        .exceptionally(unavailable -> Map.of());
  }

  /** Adds a feed, or applies the settings to the one that has this URL. */
  public CompletableFuture<Feed> add(FeedSettings settings) {
    return add(settings, stamp())
        .thenApply(feed -> feed.orElseGet(() -> FeedEdits.create(settings, Instant.now())));
  }

  public CompletableFuture<Void> addAll(List<FeedSettings> feeds) {
    long stamp = stamp();
    int firstAwaited = Math.max(0, feeds.size() - AWAITED_ADDITIONS);
    CompletableFuture<Void> sent = completedFuture(null);
    for (List<FeedSettings> batch :
        Lists.partition(feeds.subList(0, firstAwaited), SENDS_AT_ONCE)) {
      sent =
          sent.thenComposeAsync(
              previous ->
                  all(
                      batch,
                      feed -> tell(FeedEdits.idOf(feed.getUrl()), new AddFeed(feed, stamp))));
    }
    return sent.thenCompose(
        done -> all(feeds.subList(firstAwaited, feeds.size()), feed -> add(feed, stamp)));
  }

  public CompletableFuture<Feed> change(Feed feed, FeedSettings settings) {
    long stamp = Math.max(stamp(), feed.getStamp() + 1);
    FeedEdits.change(feed, settings);
    return request(
            feed.getId(),
            new ChangeFeed(settings, stamp),
            () -> appliedAt(stamp, find(feed.getId())))
        .thenApply(changed -> changed.orElse(feed));
  }

  public CompletableFuture<?> remove(String id) {
    return request(
        id,
        new RemoveFeed(),
        () -> find(id).thenApply(feed -> feed.isEmpty() ? Optional.of(id) : Optional.empty()));
  }

  /** Sends one of the events of {@link FeedEvent}, and does not wait for it to be applied. */
  public CompletableFuture<Void> tell(String id, Object event) {
    return host.send(Exchanges.FEEDS, id, new FeedEvent(event));
  }

  private CompletableFuture<Optional<Feed>> add(FeedSettings settings, long stamp) {
    return request(
        FeedEdits.idOf(settings.getUrl()),
        new AddFeed(settings, stamp),
        () -> appliedAt(stamp, findByUrl(settings.getUrl())));
  }

  /** Gives nothing if the command is durable, but its effect cannot be read in time. */
  private <R> CompletableFuture<Optional<R>> request(
      String id, Object command, Supplier<CompletableFuture<Optional<R>>> effect) {
    return host.request(
            Exchanges.FEEDS, id, new FeedEvent(command), Replies.lookUp(effect), PATIENCE)
        .thenApply(Optional::of)
        .exceptionallyCompose(
            failure ->
                failure.getCause() instanceof TimeoutException
                    ? completedFuture(Optional.empty())
                    : CompletableFuture.failedFuture(failure));
  }

  private static CompletableFuture<Optional<Feed>> appliedAt(
      long stamp, CompletableFuture<Optional<Feed>> read) {
    return read.thenApply(found -> found.filter(feed -> feed.getStamp() >= stamp));
  }

  private static <T> CompletableFuture<Void> all(
      List<T> inputs, Function<T, CompletableFuture<?>> action) {
    return CompletableFuture.allOf(
        inputs.stream().map(action).toArray(CompletableFuture<?>[]::new));
  }

  private static long stamp() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }
}
