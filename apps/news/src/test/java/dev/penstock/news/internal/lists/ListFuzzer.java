package dev.penstock.news.internal.lists;

import static org.assertj.core.api.Assertions.assertThat;

/** Any bytes are either refused with a reason, or give a list in which each feed has a URL. */
public final class ListFuzzer {
  private ListFuzzer() {}

  public static void fuzzerTestOneInput(byte[] file) {
    try {
      assertThat(FeedLists.read(file).feeds()).noneMatch(feed -> feed.url().isBlank());
    } catch (UnreadableListException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
  }
}
