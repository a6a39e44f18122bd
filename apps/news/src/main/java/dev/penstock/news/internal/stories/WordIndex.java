package dev.penstock.news.internal.stories;

import com.google.common.hash.Hashing;
import dev.penstock.pipe.StateMap;
import dev.penstock.schemas.stories.StoryPosting;
import dev.penstock.schemas.stories.StoryWord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An inverted index that records how common each word is, and which stories used it last. An
 * instance serves one headline, and reads each entry from the store only once.
 *
 * <p>Words are hashed into a fixed number of slots, so the store cannot grow without limit and
 * needs no clean-up. If two words share a slot, a wrong story may become a candidate, but the
 * comparison with its centroid then rejects it.
 */
final class WordIndex {
  static final int MAX_POSTINGS = 32;

  private static final int SLOTS = 1 << 18;
  private static final Duration HALF_LIFE = Duration.ofDays(14);

  /**
   * This many stories are added to the total, so that a new index does not rate every word common.
   */
  private static final double PRIOR_STORIES = 300;

  /** The slot that counts every story. */
  private static final String TOTAL = "total";

  private final StateMap<StoryWord> store;
  private final long millis;
  private final long horizonMillis;
  private final Map<String, StoryWord> slots = new HashMap<>();

  WordIndex(StateMap<StoryWord> store, long millis, long horizonMillis) {
    this.store = store;
    this.millis = millis;
    this.horizonMillis = horizonMillis;
  }

  /**
   * Returns each word's inverse document frequency. It counts stories and not headlines, so that
   * the words of a widely reported event still count as rare.
   */
  Map<String, Float> inverseFrequencies(List<String> words) {
    double total = PRIOR_STORIES + count(read(TOTAL));
    Map<String, Float> idf = new HashMap<>();
    for (String word : words) {
      idf.put(word, (float) Math.log1p(total / (1 + count(read(slotOf(word))))));
    }
    return idf;
  }

  /** Returns a rough similarity for each recent story that has one of the words. */
  Map<String, Float> storiesSharing(Map<String, Float> weights) {
    Map<String, Float> scores = new HashMap<>();
    weights.forEach(
        (word, weight) -> {
          for (StoryPosting posting : read(slotOf(word)).getPostings()) {
            if (Math.abs(millis - posting.getMillis()) <= horizonMillis) {
              scores.merge(posting.getStory(), weight * posting.getWeight(), Float::sum);
            }
          }
        });
    return scores;
  }

  /**
   * Adds a story to the index entries of a headline's words.
   *
   * @param shares the weight of each of those words in the story
   * @param counted the words that the story had before, which are none if it is new
   */
  void post(String story, Map<String, Float> shares, Set<String> counted) {
    if (counted.isEmpty()) {
      write(TOTAL, 1, List.of());
    }
    shares.forEach(
        (word, share) -> {
          List<StoryPosting> postings = new ArrayList<>(read(slotOf(word)).getPostings());
          postings.removeIf(
              old -> old.getStory().equals(story) || millis - old.getMillis() > horizonMillis);
          postings.add(new StoryPosting(story, share, millis));
          if (postings.size() > MAX_POSTINGS) {
            postings.remove(0);
          }
          write(slotOf(word), counted.contains(word) ? 0 : 1, postings);
        });
  }

  private double count(StoryWord slot) {
    long age = Math.max(0, millis - slot.getCountedMillis());
    return slot.getStories() * Math.pow(0.5, age / (double) HALF_LIFE.toMillis());
  }

  private StoryWord read(String slot) {
    return slots.computeIfAbsent(
        slot, key -> store.get(key).orElseGet(() -> new StoryWord(0f, millis, List.of())));
  }

  private void write(String slot, int newStories, List<StoryPosting> postings) {
    StoryWord old = read(slot);
    StoryWord updated =
        new StoryWord(
            (float) (count(old) + newStories), Math.max(millis, old.getCountedMillis()), postings);
    slots.put(slot, updated);
    store.put(slot, updated);
  }

  /**
   * Uses Murmur3, because {@link String#hashCode} collides for many pairs of Chinese characters.
   */
  private static String slotOf(String word) {
    int hash = Hashing.murmur3_32_fixed().hashUnencodedChars(word).asInt();
    return Integer.toHexString(Math.floorMod(hash, SLOTS));
  }
}
