package dev.penstock.news.internal.lists;

import java.util.List;

/** The feeds of one file in its order, repeats included, and the entries that gave no feed. */
public record FeedList(List<ListedFeed> feeds, List<BadEntry> bad) {
  public FeedList {
    feeds = List.copyOf(feeds);
    bad = List.copyOf(bad);
  }
}
