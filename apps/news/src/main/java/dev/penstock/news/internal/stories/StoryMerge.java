package dev.penstock.news.internal.stories;

import com.google.common.collect.Comparators;
import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.KeyedPipe;
import dev.penstock.pipe.StateMap;
import dev.penstock.pipe.Store;
import dev.penstock.schemas.stories.Story;
import dev.penstock.schemas.stories.StoryCentroid;
import dev.penstock.schemas.stories.StoryItem;
import dev.penstock.schemas.stories.StorySource;
import dev.penstock.schemas.stories.StoryWord;
import dev.penstock.serdes.AvroSerdes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds each item to a story, and closes a story with a timer that has the story's id as its name. A
 * story is not published until a second feed has joined it.
 */
final class StoryMerge implements KeyedPipe<StoryItem, String> {
  static final Store.OfMap<Story> STORIES = Store.ofMap("open-stories", AvroSerdes.of(Story.class));
  static final Store.OfMap<StoryCentroid> CENTROIDS =
      Store.ofMap("story-centroids", AvroSerdes.of(StoryCentroid.class));
  static final Store.OfMap<StoryWord> WORDS =
      Store.ofMap("story-words", AvroSerdes.of(StoryWord.class));

  static final int MAX_SOURCES = 50;

  private final Duration window;

  StoryMerge(Duration window) {
    this.window = window;
  }

  @Override
  public void onRecord(StoryItem item, KeyedContext<String> context) {
    StorySource source = item.getSource();
    String id =
        matcher(context)
            .assign(source.getTitle(), item.getHappened().toEpochMilli(), source.getItemId());
    StateMap<Story> stories = context.state(STORIES);
    Story story =
        stories
            .get(id)
            .map(open -> joined(open, item))
            .orElseGet(
                () -> new Story(List.of(source), 1, item.getFirstSeen(), item.getFirstSeen()));
    stories.put(id, story);
    context.setTimer(id, context.now().plus(window));
    if (isPublished(story)) {
      context.emit(StoryMessage.open(id, story).toJson());
    }
  }

  @Override
  public void onTimer(String id, KeyedContext<String> context) {
    StateMap<Story> stories = context.state(STORIES);
    stories
        .get(id)
        .filter(StoryMerge::isPublished)
        .ifPresent(story -> context.emit(StoryMessage.last(id, story).toJson()));
    stories.remove(id);
    matcher(context).close(id);
  }

  private StoryMatcher matcher(KeyedContext<String> context) {
    return new StoryMatcher(context.state(CENTROIDS), context.state(WORDS), window);
  }

  private static boolean isPublished(Story story) {
    return story.getSources().size() > 1;
  }

  private static Story joined(Story story, StoryItem item) {
    List<StorySource> sources = new ArrayList<>(story.getSources());
    String feed = item.getSource().getFeedId();
    if (sources.size() < MAX_SOURCES
        && sources.stream().noneMatch(source -> source.getFeedId().equals(feed))) {
      sources.add(item.getSource());
    }
    return new Story(
        sources,
        story.getItems() + 1,
        Comparators.min(story.getFirstSeen(), item.getFirstSeen()),
        Comparators.max(story.getLastSeen(), item.getFirstSeen()));
  }
}
