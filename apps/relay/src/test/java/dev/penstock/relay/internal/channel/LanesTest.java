package dev.penstock.relay.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class LanesTest {
  private final Lanes lanes = new Lanes("epoch", List.of("channels", "orders"), 2);
  private final Cursor cursor = Cursor.of(0, 127, 128, Long.MAX_VALUE);

  @Test
  void aCursorSurvivesAsTextThatIsSafeInAUrl() {
    assertThat(lanes.format(cursor)).matches("[\\w-]+");
    assertThat(lanes.parse(lanes.format(cursor))).isEqualTo(cursor);
  }

  @Test
  void aCursorOutlivesAChangeOfTopics() {
    Lanes later = new Lanes("epoch", List.of("alerts", "channels"), 2);
    assertThat(later.parse(lanes.format(cursor))).isEqualTo(Cursor.of(0, 0, 0, 127));
  }

  @Test
  void aCursorOfAnotherNamespaceIsRefused() {
    String foreign = new Lanes("other", List.of("channels", "orders"), 2).format(cursor);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> lanes.parse(foreign))
        .withMessageContaining("another namespace");
  }

  @Test
  void aCursorThatWasCutShortOrMadeUpIsRefused() {
    String text = lanes.format(cursor);
    for (String wrong : List.of("42", "!", "", text.substring(0, text.length() - 2), text + "AA")) {
      assertThatIllegalArgumentException().isThrownBy(() -> lanes.parse(wrong));
    }
  }
}
