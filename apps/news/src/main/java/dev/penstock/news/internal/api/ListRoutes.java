package dev.penstock.news.internal.api;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.penstock.news.internal.feeds.FeedDirectory;
import dev.penstock.news.internal.lists.BadEntry;
import dev.penstock.news.internal.lists.FeedLists;
import dev.penstock.news.internal.lists.OpmlWriter;
import dev.penstock.news.internal.lists.UnreadableListException;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Problem;
import dev.penstock.node.Routes;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedSettings;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The routes at {@code /api/opml}, which import and export lists of feeds. */
public final class ListRoutes {
  private static final String PATH = "/api/opml";
  private static final int PAGE = 1_000;

  private final FeedDirectory feeds;

  private record Import(List<FeedSettings> feeds, List<BadEntry> skipped) {}

  record Imported(int feeds, List<BadEntry> skipped) {}

  public ListRoutes(FeedDirectory feeds) {
    this.feeds = feeds;
  }

  public void addTo(Routes routes) {
    routes.add(POST, PATH, Audience.ADMIN, call -> call.reply(200, importList(call)));
    routes.add(GET, PATH, Audience.ADMIN, this::export);
  }

  private Future<Imported> importList(Call call) {
    Optional<Integer> backfill = call.query("backfill", FeedFields::backfill);
    return call.body(FeedLists.MAX_BYTES)
        .compose(body -> call.context().vertx().executeBlocking(() -> read(body, backfill)))
        .compose(
            list ->
                call.on(feeds.addAll(list.feeds()))
                    .map(new Imported(list.feeds().size(), list.skipped())));
  }

  private static Import read(Buffer body, Optional<Integer> backfill) {
    try {
      CheckedList list = CheckedList.of(body.getBytes());
      List<FeedSettings> feeds = list.feeds();
      for (FeedSettings feed : feeds) {
        if (feed.getBackfill() == null || feed.getBackfill() < 0) {
          backfill.ifPresent(feed::setBackfill);
        }
      }
      return new Import(feeds, list.skipped());
    } catch (UnreadableListException e) {
      throw new Problem(400, "unreadable-list", "Cannot import this: " + e.getMessage() + ".");
    }
  }

  private void export(Call call) {
    collect(call, "", new ArrayList<>())
        .compose(entries -> call.context().vertx().executeBlocking(() -> write(entries)))
        .onComplete(
            opml ->
                call.context()
                    .response()
                    .putHeader("Content-Type", "text/x-opml; charset=utf-8")
                    .putHeader("Content-Disposition", "attachment; filename=\"feeds.opml\"")
                    .putHeader("Cache-Control", "no-store")
                    .end(opml),
            call::fail);
  }

  private Future<List<OpmlWriter.Entry>> collect(
      Call call, String after, List<OpmlWriter.Entry> entries) {
    return call.on(feeds.page(after, PAGE))
        .compose(
            page -> {
              page.items().forEach(feed -> entries.add(entry(feed)));
              return page.next() == null
                  ? Future.succeededFuture(entries)
                  : collect(call, page.next(), entries);
            });
  }

  private static Buffer write(List<OpmlWriter.Entry> entries) {
    entries.sort(Comparator.comparing(OpmlWriter.Entry::url));
    return Buffer.buffer(OpmlWriter.write(entries));
  }

  private static OpmlWriter.Entry entry(Feed feed) {
    String title = feed.getListedTitle() != null ? feed.getListedTitle() : feed.getTitle();
    return new OpmlWriter.Entry(feed.getUrl(), title, feed.getTopic());
  }
}
