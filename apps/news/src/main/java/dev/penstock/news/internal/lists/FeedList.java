package dev.penstock.news.internal.lists;

import java.util.List;

/** The feeds of one file, in its order and with any repeats, and its invalid entries. */
public record FeedList(List<ListedFeed> feeds, List<BadEntry> bad, List<BadEntry> warnings) {
  public FeedList {
    warnings = List.copyOf(warnings);
    feeds = List.copyOf(feeds);
    bad = List.copyOf(bad);
  }
}
