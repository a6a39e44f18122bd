package dev.penstock.news.internal.feeds;

import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.StateValue;
import dev.penstock.schemas.news.Alias;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.PollSuccess;
import dev.penstock.schemas.news.UrlClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
    if (remember(feed, alias, context)) {
      context.send(Exchanges.FEEDS, alias, new FeedEvent(new Alias(feed.getId(), false)));
    }
  }

  /**
   * Asks for the URL that a feed's first result came from. The result comes back with the answer.
   */
  static void claim(Feed feed, PollSuccess result, KeyedContext<?> context) {
    String alias = FeedEdits.idOf(result.getUrl());
    remember(feed, alias, context);
    context.send(Exchanges.FEEDS, alias, new FeedEvent(new UrlClaim(feed.getId(), result, null)));
  }

  /**
   * Settles a claim, or passes it to the feed that has had its URL. The context's key is the URL's
   * alias, or that feed's id.
   */
  static void settle(UrlClaim claim, Optional<Feed> here, KeyedContext<?> context) {
    String url = claim.getResult().getUrl();
    String alias = FeedEdits.idOf(url);
    boolean atAlias = context.key().equals(alias);
    Optional<String> holder =
        context.state(Stores.ALIASES).get().filter(id -> !id.equals(claim.getFeed()));
    if (here.filter(feed -> feed.getUrl().equals(url)).isPresent()) {
      claim.setOwner(context.key());
    } else if (atAlias && holder.isPresent()) {
      context.send(Exchanges.FEEDS, holder.get(), new FeedEvent(claim));
      return;
    } else {
      claim.setOwner(claim.getFeed());
      Alias granted = new Alias(claim.getFeed(), false);
      if (!atAlias) {
        context.send(Exchanges.FEEDS, alias, new FeedEvent(granted));
      } else if (!alias.equals(claim.getFeed())) {
        record(granted, context);
      }
    }
    context.send(Exchanges.FEEDS, claim.getFeed(), new FeedEvent(claim));
  }

  /** Forgets a URL that a feed claimed in vain. */
  static void giveUp(Feed feed, String url, KeyedContext<?> context) {
    String alias = FeedEdits.idOf(url);
    feed.setAliases(feed.getAliases().stream().filter(other -> !other.equals(alias)).toList());
    withdraw(feed, alias, context);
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

  /** Adds an alias to a feed's record, and returns whether it is new there. */
  private static boolean remember(Feed feed, String alias, KeyedContext<?> context) {
    if (alias.equals(feed.getId()) || feed.getAliases().contains(alias)) {
      return false;
    }
    List<String> aliases = new ArrayList<>(feed.getAliases());
    if (aliases.size() == MAX_PER_FEED) {
      withdraw(feed, aliases.remove(0), context);
    }
    aliases.add(alias);
    feed.setAliases(aliases);
    return true;
  }

  private static void withdraw(Feed feed, String alias, KeyedContext<?> context) {
    context.send(Exchanges.FEEDS, alias, new FeedEvent(new Alias(feed.getId(), true)));
  }
}
