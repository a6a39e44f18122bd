package dev.penstock.news.internal.feeds;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.penstock.node.Page;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.PipeSpace;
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
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The feeds of the whole cluster, from outside the pipeline. A change is durable when its future
 * completes, and can be read back by then unless the feeds set is stopped or far behind.
 */
public final class FeedDirectory {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final long FIRST_LOOK_MILLIS = 10;
  private static final long LONGEST_LOOK_MILLIS = 250;
  private static final int MAX_PAUSES = 1_000;
  private static final int SENDS_AT_ONCE = 1_000;

  /** The last additions of a list fall in every partition, and each applies its own in order. */
  private static final int WITNESSES = 64;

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
    long stamp = stamp();
    return sendAddition(settings, stamp)
        .thenCompose(sent -> added(settings, stamp))
        .thenApply(feed -> feed.orElseGet(() -> FeedEdits.create(settings, Instant.now())));
  }

  public CompletableFuture<Void> addAll(List<FeedSettings> feeds) {
    long stamp = stamp();
    CompletableFuture<Void> sent = completedFuture(null);
    for (List<FeedSettings> batch : Lists.partition(feeds, SENDS_AT_ONCE)) {
      sent = sent.thenComposeAsync(previous -> all(batch, feed -> sendAddition(feed, stamp)));
    }
    List<FeedSettings> last = feeds.subList(Math.max(0, feeds.size() - WITNESSES), feeds.size());
    return sent.thenCompose(done -> all(last, feed -> added(feed, stamp)));
  }

  public CompletableFuture<Feed> change(Feed feed, FeedSettings settings) {
    long stamp = Math.max(stamp(), feed.getStamp() + 1);
    FeedEdits.change(feed, settings);
    return tell(feed.getId(), new ChangeFeed(settings, stamp))
        .thenCompose(sent -> watch(() -> find(feed.getId()), hasApplied(stamp)))
        .thenApply(changed -> changed.orElse(feed));
  }

  public CompletableFuture<?> remove(String id) {
    return tell(id, new RemoveFeed()).thenCompose(sent -> watch(() -> find(id), Optional::isEmpty));
  }

  /** Sends one of the events of {@link FeedEvent}, and does not wait for it to be applied. */
  public CompletableFuture<Void> tell(String id, Object event) {
    return host.send(Exchanges.FEEDS, id, new FeedEvent(event));
  }

  private CompletableFuture<Void> sendAddition(FeedSettings settings, long stamp) {
    return tell(FeedEdits.idOf(settings.getUrl()), new AddFeed(settings, stamp));
  }

  private CompletableFuture<Optional<Feed>> added(FeedSettings settings, long stamp) {
    return watch(() -> findByUrl(settings.getUrl()), hasApplied(stamp));
  }

  private static Predicate<Optional<Feed>> hasApplied(long stamp) {
    return found -> found.filter(feed -> feed.getStamp() >= stamp).isPresent();
  }

  /** Reads until the answer is as expected; gives nothing if patience runs out first. */
  private static CompletableFuture<Optional<Feed>> watch(
      Supplier<CompletableFuture<Optional<Feed>>> read, Predicate<Optional<Feed>> expected) {
    return watch(read, expected, Instant.now().plus(PATIENCE), FIRST_LOOK_MILLIS);
  }

  private static CompletableFuture<Optional<Feed>> watch(
      Supplier<CompletableFuture<Optional<Feed>>> read,
      Predicate<Optional<Feed>> expected,
      Instant deadline,
      long delay) {
    if (Instant.now().isAfter(deadline)) {
      return completedFuture(Optional.empty());
    }
    long next = Math.min(delay * 3 / 2, LONGEST_LOOK_MILLIS);
    Executor later = CompletableFuture.delayedExecutor(delay, MILLISECONDS, Runnable::run);
    return CompletableFuture.runAsync(() -> {}, later)
        .thenCompose(due -> read.get())
        .handle((found, failure) -> Optional.ofNullable(found).filter(expected))
        .thenCompose(
            answer ->
                answer.isPresent()
                    ? completedFuture(answer.get())
                    : watch(read, expected, deadline, next));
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
