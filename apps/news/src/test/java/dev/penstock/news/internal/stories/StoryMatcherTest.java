package dev.penstock.news.internal.stories;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.schemas.stories.StoryCentroid;
import dev.penstock.schemas.stories.StoryWord;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StoryMatcherTest {
  private final CountingMap<StoryCentroid> centroids = new CountingMap<>();
  private final CountingMap<StoryWord> words = new CountingMap<>();
  private final StoryMatcher matcher = new StoryMatcher(centroids, words, StoryMatcher.HORIZON);

  @Test
  void matchesChineseAndRussianHeadlines() {
    matcher.assign("冰岛火山喷发导致机场关闭", 0, "zh");
    matcher.assign("В Исландии началось извержение вулкана", 0, "ru");

    assertThat(matcher.assign("冰岛火山再次喷发", 1, "new")).isEqualTo("zh");
    assertThat(matcher.assign("Вулкан в Исландии закрыл аэропорт", 1, "new")).isEqualTo("ru");
  }

  @Test
  void aClosedStoryTakesNoMoreHeadlines() {
    matcher.assign("Volcano erupts in Iceland", 0, "first");
    matcher.close("first");

    assertThat(matcher.assign("Volcano erupts in Iceland", 1, "second")).isEqualTo("second");
  }

  @Test
  void headlinesWithNoWordsStayApart() {
    matcher.assign("...", 0, "first");

    assertThat(matcher.assign("...", 1, "second")).isEqualTo("second");
  }

  @Test
  void aHeadlineReadsNoMoreAmongThousandsOfOpenStoriesThanAmongDozens() {
    open(0, 50);
    int amongDozens = readsOfOneHeadline();
    open(50, 5000);

    assertThat(readsOfOneHeadline()).isPositive().isLessThanOrEqualTo(amongDozens);
    assertThat(words.scan("", Integer.MAX_VALUE))
        .allMatch(slot -> slot.getValue().getPostings().size() <= WordIndex.MAX_POSTINGS);
  }

  private void open(int first, int end) {
    for (int i = first; i < end; i++) {
      String headline = "market a%d b%d c%d d%d e%d".formatted(i, i, i, i, i);
      assertThat(matcher.assign(headline, i, "s" + i)).isEqualTo("s" + i);
    }
  }

  private int readsOfOneHeadline() {
    int before = centroids.reads + words.reads;
    matcher.assign("Market closes after storm floods harbour", 10_000, "probe");
    matcher.close("probe");
    return centroids.reads + words.reads - before;
  }

  private static final class CountingMap<T> extends MemoryMap<T> {
    int reads;

    @Override
    public Optional<T> get(String key) {
      reads++;
      return super.get(key);
    }
  }
}
