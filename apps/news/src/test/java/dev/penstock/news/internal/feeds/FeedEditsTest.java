package dev.penstock.news.internal.feeds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedSettings;
import dev.penstock.serdes.AvroSerdes;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

class FeedEditsTest {
  private static final Serde<Feed> STORED = AvroSerdes.of(Feed.class);
  private static final String URL = "https://a.example/feed";

  @Test
  void aHeaderIsReplacedOrRemovedWhateverTheCaseOfItsName() {
    Feed feed = feed(settings().setHeaders(Map.of("X-Key", "1", "X-Old", "2", "X-Kept", "3")));
    Map<String, String> changes = new HashMap<>(Map.of("x-key", "4"));
    changes.put("x-old", null);

    Feed changed = FeedEdits.changed(feed, settings().setHeaderChanges(changes).build());

    assertThat(changed.getAccess().getHeaders()).isEqualTo(Map.of("x-key", "4", "X-Kept", "3"));
    assertThat(feed.getAccess().getHeaders()).hasSize(3);
  }

  @Test
  void aTopicFromWhichSignsWereDroppedIsKeptUntilItIsEdited() {
    Feed feed = feed(settings().setTopic("c-jobs"));
    FeedSettings spelled = settings().setTopic("cplusplus-jobs").build();

    assertThat(FeedEdits.addedAgain(feed, spelled).getTopic()).isEqualTo("c-jobs");
    assertThat(FeedEdits.changed(feed, spelled).getTopic()).isEqualTo("cplusplus-jobs");
  }

  @Test
  void onlyANewUrlEndsBeingADuplicate() {
    Feed feed = feed(settings());
    feed.setDuplicateOf("other");

    assertThat(FeedEdits.changed(feed, settings().build()).getDuplicateOf()).isEqualTo("other");
    assertThat(FeedEdits.changed(feed, settings().setUrl(URL + 2).build()).getDuplicateOf())
        .isNull();
  }

  private static FeedSettings.Builder settings() {
    return FeedSettings.newBuilder().setUrl(URL);
  }

  private static Feed feed(FeedSettings.Builder settings) {
    byte[] stored =
        STORED.serializer().serialize("", FeedEdits.create(settings.build(), Instant.EPOCH));
    return STORED.deserializer().deserialize("", stored);
  }
}
