package dev.penstock.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ClassifierTest {
  private final Classifier english =
      new Trainer()
          .add("sport", "Striker scores twice in the cup final", "The match went to penalties")
          .add("sport", "Coach praises goalkeeper after the match", "")
          .add("money", "Bank raises interest rates", "Shares fell after the decision")
          .add("money", "Shares rally as bank profits grow", "")
          .train(1);

  @Test
  void choosesTheLabelWhoseWordsATextShares() {
    assertThat(english.classify("Goalkeeper saves penalty", "").label()).isEqualTo("sport");
    assertThat(english.classify("", "Profits at the banks").label()).isEqualTo("money");
  }

  @Test
  void mixedEvidenceGivesASmallerMargin() {
    assertThat(english.classify("Bank match", "").margin())
        .isLessThan(english.classify("Bank shares", "").margin());
  }

  @Test
  void anotherLanguageOrNoTextIsUnfamiliar() {
    assertThat(english.classify("Bank shares", "").familiar()).isTrue();
    assertThat(english.classify("Банк повысил ставку", "").familiar()).isFalse();
    assertThat(english.classify("", "")).isEqualTo(new Verdict("money", 0, false));
  }

  @Test
  void learnsChineseAndRussianFromAFewExamples() {
    Classifier model =
        new Trainer()
            .add("体育", "国家足球队赢得比赛", "")
            .add("财经", "央行宣布降低利率", "")
            .add("спорт", "Сборная выиграла футбольный матч", "")
            .add("финансы", "Банк повысил процентную ставку", "")
            .train(1);

    assertThat(model.classify("今晚有一场足球比赛", ""))
        .extracting(Verdict::label, Verdict::familiar)
        .containsExactly("体育", true);
    assertThat(model.classify("Ставки банков растут", ""))
        .extracting(Verdict::label, Verdict::familiar)
        .containsExactly("финансы", true);
  }

  @Test
  void aLabelWithManyExamplesDoesNotDrownOneWithFew() {
    Trainer trainer = new Trainer().add("rare", "comet report", "");
    for (int i = 0; i < 500; i++) {
      trainer.add("common", i < 5 ? "comet election" : "election report", "");
    }

    assertThat(trainer.train(1).classify("comet", "").label()).isEqualTo("rare");
  }

  @Test
  void aStoredModelGivesTheSameVerdicts() throws IOException {
    assertThat(read(bytes()).classify("Cup final", "rates"))
        .isEqualTo(english.classify("Cup final", "rates"));
  }

  @Test
  void refusesAFileThatIsCutShortDamagedOrSomethingElse() throws IOException {
    byte[] whole = bytes();
    byte[] badChecksum = whole.clone();
    badChecksum[whole.length - 6] ^= 1;

    assertThatThrownBy(() -> read(Arrays.copyOf(whole, 60))).hasMessageContaining("damaged");
    assertThatThrownBy(() -> read(badChecksum)).hasMessageContaining("damaged");
    assertThatThrownBy(() -> read("a\tb".getBytes(UTF_8))).hasMessageContaining("not a Penstock");
  }

  @Test
  void needsTwoLabels() {
    assertThatThrownBy(() -> new Trainer().add("only", "one", "").train(1))
        .hasMessageContaining("two labels");
  }

  private byte[] bytes() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    english.write(out);
    return out.toByteArray();
  }

  private static Classifier read(byte[] bytes) throws IOException {
    return Classifier.read(new ByteArrayInputStream(bytes));
  }
}
