package dev.penstock.news.internal.stories;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Groups headlines into stories as the service does, but in memory. It takes the time from the
 * headlines and not from the clock.
 */
public final class OfflineStories {
  private final StoryMatcher matcher =
      new StoryMatcher(new MemoryMap<>(), new MemoryMap<>(), StoryMatcher.HORIZON);

  /** Maps each open story to the time of its latest headline, with the oldest first. */
  private final Map<String, Long> open = new LinkedHashMap<>();

  private long headlines;

  /** Returns the id of the headline's story, which is the number of the story's first headline. */
  public String assign(long millis, String headline) {
    closeQuietStories(millis);
    String story = matcher.assign(headline, millis, "s" + ++headlines);
    open.remove(story);
    open.put(story, millis);
    return story;
  }

  private void closeQuietStories(long millis) {
    for (Iterator<Map.Entry<String, Long>> oldest = open.entrySet().iterator();
        oldest.hasNext(); ) {
      Map.Entry<String, Long> story = oldest.next();
      if (millis - story.getValue() <= StoryMatcher.HORIZON.toMillis()) {
        return;
      }
      matcher.close(story.getKey());
      oldest.remove();
    }
  }
}
