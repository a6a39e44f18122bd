package dev.penstock.news.internal.stories;

import dev.penstock.news.internal.feeds.Exchanges;
import dev.penstock.news.internal.feeds.PublishedItem;
import dev.penstock.news.internal.feeds.StoryLanes;
import dev.penstock.node.Setting;
import dev.penstock.pipe.Flow;
import dev.penstock.pipe.HostClock;
import dev.penstock.pipe.PipeHost;
import dev.penstock.schemas.stories.StoryMembership;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the stories set, which turns new items into messages for the {@code stories} channel. */
public final class Stories {
  public static final String CHANNEL = "stories";

  public static final Setting<Duration> WINDOW =
      Setting.duration("story-window", "24h", "A story closes after this long with no new item.");

  private static final Logger LOG = LoggerFactory.getLogger(Stories.class);
  private static final int MAX_TEXT_CHARS = 300;

  /** Stories are in no hurry, and each of their commits delays those of the items. */
  private static final Duration COMMIT_GAP = Duration.ofSeconds(1);

  /**
   * What comes out of the stories set.
   *
   * @param messages the JSON messages of the channel
   * @param memberships a record, keyed by the item's id, for each item of a story once that story
   *     is published, and for each item that a correction moves
   */
  public record Flows(Flow<String> messages, Flow<StoryMembership> memberships) {}

  private Stories() {}

  /**
   * Adds the stories set after {@code items}. An exchange lies between them, so slow matching never
   * delays the items.
   */
  public static Flows from(Flow<PublishedItem> items, Duration window) {
    Flow<StoryOutput> outputs =
        items
            .filter("story-worthy", published -> !LaneRouter.headline(published.item()).isBlank())
            .keyed("story-item", new LaneRouter(), LaneRouter.FEED_LANES)
            .exchange(
                Exchanges.STORIES.name(), Exchanges.STORIES.serde(), Exchanges.STORIES.route())
            .commitAtMostEvery(COMMIT_GAP)
            .keyed("story-merge", new StoryMerge(window), StoryMerge.resources());
    return new Flows(
        outputs.flatMap("story-messages", StoryOutput::messages),
        outputs
            .flatMap("story-memberships", StoryOutput::memberships)
            .keyBy("story-member-key", StoryMembership::getItemId));
  }

  /**
   * Has the stories that format 1 left open moved to the lanes of their languages, before new items
   * look for them there. It has no effect once that is done.
   */
  public static void upgrade(PipeHost host) {
    var unused =
        host.send(Exchanges.STORIES, StoryLanes.ENGLISH, Format1Stories.wakeUp(HostClock.now()))
            .exceptionally(
                failure -> {
                  LOG.debug("Stories from format 1 will move with the next English item", failure);
                  return null;
                });
  }

  /** Cuts a title or a summary to the length that stories keep. */
  static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= MAX_TEXT_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_CHARS - 1)) + "…";
  }
}
