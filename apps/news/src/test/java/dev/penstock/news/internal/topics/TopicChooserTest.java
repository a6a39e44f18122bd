package dev.penstock.news.internal.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.node.Failure;
import dev.penstock.text.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopicChooserTest {
  private static final TopicChooser CHOOSER = TopicChooser.builtIn();
  private static final String SPORT = "Striker scores twice in the cup final";
  private static final String SCIENCE_LINK = "https://example.com/science/a";

  @Test
  void theFeedWinsOverCategoriesWhichWinOverTheLinkWhichWinsOverTheText() {
    List<String> health = List.of("Health");

    assertThat(CHOOSER.choose("mine", health, SCIENCE_LINK, SPORT, null)).isEqualTo("mine");
    assertThat(CHOOSER.choose(null, health, SCIENCE_LINK, SPORT, null)).isEqualTo("health");
    assertThat(CHOOSER.choose(null, List.of(), SCIENCE_LINK, SPORT, null)).isEqualTo("science");
    assertThat(CHOOSER.choose(null, List.of(), null, SPORT, null)).isEqualTo("sport");
    assertThat(CHOOSER.choose(null, List.of(), null, null, null)).isEqualTo("general");
  }

  @ParameterizedTest
  @CsvSource({
    "Technology, tech",
    "News / World News, world",
    "US Politics, politics",
    "Экономика, business",
    "体育, sport",
    "Science & Technology, general",
    "Uncategorized, general"
  })
  void aCategoryCountsOnlyIfItPlainlyNamesOneTopic(String category, String topic) {
    assertThat(CHOOSER.choose(null, List.of(category), null, null, null)).isEqualTo(topic);
  }

  @ParameterizedTest
  @CsvSource({
    "https://example.com/2026/business/rates.html, business",
    "https://sports.example.com/1, sport",
    "https://example.com/posts/science, general",
    "https://example.com/a?from=/tech/, general",
    "https://health.com/a, general",
    "https://money.co.uk/a, general",
    "not a link, general"
  })
  void aLinkCountsByItsSectionAndNotByItsSiteOrArticle(String link, String topic) {
    assertThat(CHOOSER.choose(null, List.of(), link, null, null)).isEqualTo(topic);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "央行宣布降低利率",
        "Сборная выиграла футбольный матч",
        "Bundesregierung beschließt neues Gesetz zur Rente",
        "El gobierno aprueba la nueva ley de vivienda"
      })
  void aLanguageThatTheModelDoesNotKnowIsGeneral(String title) {
    assertThat(CHOOSER.likeliest(title, "")).isEqualTo("general");
  }

  @Test
  void aCloseCallIsGeneralOnAChannelButStillHasALikeliestTopic() {
    TopicChooser chooser =
        new TopicChooser(new Trainer().add("a", "comet", "").add("b", "ballot", "").train(1));

    assertThat(chooser.ifSure("comet ballot", "")).isEqualTo("general");
    assertThat(chooser.likeliest("comet ballot", "")).isIn("a", "b");
    assertThat(chooser.ifSure("comet", "")).isEqualTo("a");
  }

  @Test
  void aMissingOrForeignModelFileIsNamed(@TempDir Path folder) throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "hello");

    assertThatThrownBy(() -> TopicChooser.from(folder.resolve("absent")))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("absent");
    assertThatThrownBy(() -> TopicChooser.from(notes))
        .isInstanceOf(Failure.class)
        .hasMessageContainingAll("notes.txt", "not a Penstock model");
  }
}
