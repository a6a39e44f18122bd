package dev.penstock.news.internal.feeds;

import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.StateValue;
import dev.penstock.schemas.news.Alias;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedEvent;
import java.util.ArrayList;
import java.util.List;

/**
 * Remembers the URLs that feeds have moved to, so that adding such a URL finds the existing feed.
 * An alias is the id that a new feed with that URL would get.
 */
final class Aliases {
  private static final int MAX_PER_FEED = 8;

  private Aliases() {}

  /** Sends an alias for the feed's current URL, unless the feed already has it. */
  static void moved(Feed feed, KeyedContext<?> context) {
    String alias = FeedEdits.idOf(feed.getUrl());
    if (alias.equals(feed.getId()) || feed.getAliases().contains(alias)) {
      return;
    }
    List<String> aliases = new ArrayList<>(feed.getAliases());
    if (aliases.size() == MAX_PER_FEED) {
      withdraw(feed, aliases.remove(0), context);
    }
    aliases.add(alias);
    feed.setAliases(aliases);
    context.send(Exchanges.FEEDS, alias, new FeedEvent(new Alias(feed.getId(), false)));
  }

  static void withdrawAll(Feed feed, KeyedContext<?> context) {
    feed.getAliases().forEach(alias -> withdraw(feed, alias, context));
  }

  /** Stores or removes an alias. The context's key is the alias, not the feed's id. */
  static void record(Alias alias, KeyedContext<?> context) {
    StateValue<String> state = context.state(Stores.ALIASES);
    if (!alias.getWithdrawn()) {
      state.set(alias.getFeed());
    } else if (state.get().filter(alias.getFeed()::equals).isPresent()) {
      state.clear();
    }
  }

  private static void withdraw(Feed feed, String alias, KeyedContext<?> context) {
    context.send(Exchanges.FEEDS, alias, new FeedEvent(new Alias(feed.getId(), true)));
  }
}
