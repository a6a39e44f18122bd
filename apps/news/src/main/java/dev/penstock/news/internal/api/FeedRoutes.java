package dev.penstock.news.internal.api;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.news.internal.feeds.FeedDirectory;
import dev.penstock.news.internal.http.WebUrl;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Page;
import dev.penstock.node.Problem;
import dev.penstock.node.Routes;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedSettings;
import dev.penstock.schemas.news.RefreshFeed;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The routes under {@code /api/feeds}. */
public final class FeedRoutes {
  private static final String ALL = "/api/feeds";
  private static final String ONE = ALL + "/{id}";

  private final FeedDirectory feeds;

  public FeedRoutes(FeedDirectory feeds) {
    this.feeds = feeds;
  }

  public void addTo(Routes routes) {
    routes.add(POST, ALL, Audience.ADMIN, this::add);
    routes.add(GET, ALL, Audience.ADMIN, call -> call.reply(200, list(call)));
    routes.add(GET, ONE, Audience.ADMIN, call -> call.reply(200, show(call, findFeed(call))));
    routes.add(PATCH, ONE, Audience.ADMIN, call -> call.reply(200, show(call, change(call))));
    routes.add(DELETE, ONE, Audience.ADMIN, call -> call.reply(204, remove(call)));
    routes.add(
        POST, ONE + "/refresh", Audience.ADMIN, call -> call.reply(202, show(call, refresh(call))));
  }

  private void add(Call call) {
    settings(call, FeedFields::toAdd).onComplete(settings -> add(call, settings), call::fail);
  }

  private void add(Call call, FeedSettings settings) {
    // The lookup only decides between 200 and 201. If it fails, as it may during a rebalance, the
    // feed is still added.
    call.on(feeds.findByUrl(settings.getUrl()))
        .otherwise(Optional.empty())
        .onSuccess(
            known ->
                call.reply(
                    known.isPresent() ? 200 : 201, show(call, call.on(feeds.add(settings)))));
  }

  private Future<Page<FeedView>> list(Call call) {
    FeedFilter filter = FeedFilter.of(call);
    int limit = call.limit();
    Optional<WebUrl> url = call.query("url", WebUrl::parse);
    if (url.isPresent()) {
      return call.on(feeds.findByUrl(url.get().text()))
          .compose(found -> views(call, found.stream().toList()))
          .map(found -> new Page<>(found.stream().filter(filter).toList(), null));
    }
    return firstMatches(call, filter, call.query("after").orElse(""), limit)
        .recover(failure -> Future.failedFuture(Problem.ofRefusedArgument(failure)));
  }

  /**
   * Reads pages until one has a feed that passes the filter. So the page that it returns may be
   * short, but is empty only at the end of the list.
   */
  private Future<Page<FeedView>> firstMatches(
      Call call, FeedFilter filter, String after, int limit) {
    return call.on(feeds.page(after, limit))
        .compose(
            page ->
                views(call, page.items())
                    .map(views -> new Page<>(views.stream().filter(filter).toList(), page.next())))
        .compose(
            page ->
                page.items().isEmpty() && page.next() != null && !call.context().response().closed()
                    ? firstMatches(call, filter, page.next(), limit)
                    : Future.succeededFuture(page));
  }

  private Future<Feed> change(Call call) {
    return settings(call, FeedFields::toChange)
        .compose(
            settings ->
                findFeed(call)
                    .compose(feed -> requireUnusedUrl(call, feed, settings))
                    .compose(feed -> call.on(feeds.change(feed, settings))));
  }

  private Future<Feed> requireUnusedUrl(Call call, Feed feed, FeedSettings settings) {
    if (settings.getUrl() == null || settings.getUrl().equals(feed.getUrl())) {
      return Future.succeededFuture(feed);
    }
    return call.on(feeds.findByUrl(settings.getUrl()))
        .map(
            owner -> {
              if (owner.isPresent() && !owner.get().getId().equals(feed.getId())) {
                throw new Problem(
                    409, "duplicate-feed", "That URL belongs to feed " + owner.get().getId() + ".");
              }
              return feed;
            });
  }

  private Future<Void> remove(Call call) {
    return findFeed(call).compose(feed -> call.on(feeds.remove(feed.getId()))).mapEmpty();
  }

  private Future<Feed> refresh(Call call) {
    return findFeed(call)
        .compose(feed -> call.on(feeds.tell(feed.getId(), new RefreshFeed())).map(feed));
  }

  private Future<Feed> findFeed(Call call) {
    return call.on(feeds.find(call.path("id")))
        .map(
            found ->
                found.orElseThrow(
                    () -> new Problem(404, "unknown-feed", "There is no feed with this id.")));
  }

  private Future<FeedView> show(Call call, Future<Feed> feed) {
    return feed.compose(found -> views(call, List.of(found))).map(views -> views.get(0));
  }

  private Future<List<FeedView>> views(Call call, List<Feed> found) {
    return call.on(feeds.pauses())
        .map(
            paused -> {
              Instant now = Instant.now();
              return found.stream()
                  .map(feed -> FeedView.of(feed, FeedHealth.of(feed, paused, now)))
                  .toList();
            });
  }

  private static Future<FeedSettings> settings(Call call, Function<JsonNode, FeedSettings> reader) {
    return call.json(JsonNode.class)
        .map(
            fields -> {
              try {
                return reader.apply(fields);
              } catch (IllegalArgumentException e) {
                String why = String.valueOf(e.getMessage());
                throw Problem.badRequest(
                    Character.toUpperCase(why.charAt(0)) + why.substring(1) + ".");
              }
            });
  }
}
