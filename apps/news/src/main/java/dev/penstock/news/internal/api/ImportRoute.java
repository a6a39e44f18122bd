package dev.penstock.news.internal.api;

import static io.vertx.core.http.HttpMethod.POST;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import dev.penstock.news.internal.api.ImportSummary.ChangedFeed;
import dev.penstock.news.internal.feeds.FeedCommands;
import dev.penstock.news.internal.feeds.FeedCommands.Addition;
import dev.penstock.news.internal.feeds.FeedDirectory;
import dev.penstock.news.internal.feeds.FeedEdits;
import dev.penstock.news.internal.lists.FeedLists;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The route that imports a list of feeds. */
public final class ImportRoute {
  private static final int LOOKUPS_AT_ONCE = 5_000;

  private final FeedDirectory feeds;
  private final FeedCommands commands;

  public ImportRoute(FeedDirectory feeds, FeedCommands commands) {
    this.feeds = feeds;
    this.commands = commands;
  }

  public void addTo(Routes routes) {
    routes.add(POST, "/api/opml", Audience.ADMIN, call -> call.reply(200, importList(call)));
  }

  private Future<ImportSummary> importList(Call call) {
    Optional<Integer> backfill = call.query("backfill", FeedFields::backfill);
    return call.body(FeedLists.MAX_BYTES)
        .compose(body -> call.context().vertx().executeBlocking(() -> read(body)))
        .compose(list -> call.on(add(list, backfill)));
  }

  private static CheckedList read(Buffer body) {
    try {
      return CheckedList.of(body.getBytes());
    } catch (UnreadableListException e) {
      throw new Problem(400, "unreadable-list", "Cannot import this: " + e.getMessage() + ".");
    }
  }

  /**
   * Looks up all the feeds before it adds any, so that a lookup that fails changes nothing. If the
   * lookups show that several entries are one feed, it begins again with those merged.
   */
  private CompletableFuture<ImportSummary> add(CheckedList list, Optional<Integer> backfill) {
    List<Addition> additions = new ArrayList<>();
    CompletableFuture<ImportSummary> planned = completedFuture(ImportSummary.before(list));
    for (List<CheckedList.Entry> entries : Lists.partition(list.entries(), LOOKUPS_AT_ONCE)) {
      planned =
          planned.thenComposeAsync(
              summary -> {
                List<FeedSettings> batch =
                    entries.stream().map(entry -> settings(entry, backfill)).toList();
                return feeds
                    .findByUrls(batch.stream().map(FeedSettings::getUrl).toList())
                    .thenApply(known -> summary.plus(plan(batch, known, additions)));
              });
    }
    return planned.thenComposeAsync(
        summary -> {
          CheckedList merged = list.mergedByFeed(Lists.transform(additions, Addition::id));
          return merged.entries().size() < additions.size()
              ? add(merged, backfill)
              : commands.addAll(additions).thenApply(done -> summary);
        });
  }

  private static FeedSettings settings(CheckedList.Entry entry, Optional<Integer> backfill) {
    FeedSettings feed = entry.settings();
    if (feed.getBackfill() == null || feed.getBackfill() < 0) {
      backfill.ifPresent(feed::setBackfill);
    }
    return feed;
  }

  /** Appends the additions for a batch, and returns what they will do to the known feeds. */
  private static ImportSummary plan(
      List<FeedSettings> batch, Map<String, Feed> known, List<Addition> additions) {
    List<ChangedFeed> changed = new ArrayList<>();
    for (FeedSettings settings : batch) {
      Feed feed = known.get(settings.getUrl());
      if (feed == null) {
        additions.add(Addition.of(settings));
        continue;
      }
      additions.add(new Addition(feed.getId(), settings));
      List<SettingChange> changes =
          SettingChange.between(feed, FeedEdits.addedAgain(feed, settings));
      if (!changes.isEmpty()) {
        changed.add(new ChangedFeed(feed.getId(), feed.getUrl(), changes));
      }
    }
    return new ImportSummary(
        batch.size(), batch.size() - known.size(), changed.size(), changed, List.of(), List.of());
  }
}
