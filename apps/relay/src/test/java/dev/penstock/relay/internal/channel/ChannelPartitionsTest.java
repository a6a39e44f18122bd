package dev.penstock.relay.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class ChannelPartitionsTest {
  private final ChannelPartitions partitions =
      new ChannelPartitions("epoch", List.of("channels", "orders"), 2);
  private final Cursor cursor = Cursor.of(0, 127, 128, Long.MAX_VALUE);

  @Test
  void aCursorSurvivesAsTextThatIsSafeInAUrl() {
    assertThat(partitions.format(cursor)).matches("[\\w-]+");
    assertThat(partitions.parse(partitions.format(cursor))).isEqualTo(cursor);
  }

  @Test
  void aCursorOutlivesAChangeOfTopics() {
    ChannelPartitions later = new ChannelPartitions("epoch", List.of("alerts", "channels"), 2);
    assertThat(later.parse(partitions.format(cursor))).isEqualTo(Cursor.of(0, 0, 0, 127));
  }

  @Test
  void aCursorOfAnotherNamespaceIsRefused() {
    String foreign =
        new ChannelPartitions("other", List.of("channels", "orders"), 2).format(cursor);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> partitions.parse(foreign))
        .withMessageContaining("another namespace");
  }

  @Test
  void aCursorThatWasCutShortOrMadeUpIsRefused() {
    String text = partitions.format(cursor);
    for (String wrong : List.of("42", "!", "", text.substring(0, text.length() - 2), text + "AA")) {
      assertThatIllegalArgumentException().isThrownBy(() -> partitions.parse(wrong));
    }
  }
}
