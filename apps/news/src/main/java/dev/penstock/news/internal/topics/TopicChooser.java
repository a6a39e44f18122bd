package dev.penstock.news.internal.topics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.node.Failure;
import dev.penstock.node.Setting;
import dev.penstock.node.Settings;
import dev.penstock.text.Classifier;
import dev.penstock.text.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an item's topic from its feed, its categories, its link or the model, in that order. This
 * class is thread-safe.
 */
public final class TopicChooser {
  public static final String GENERAL = "general";

  public static final Setting<Optional<Path>> MODEL =
      Setting.optional(
          "topic-model",
          "FILE",
          Path::of,
          "A model from 'penstock model train', in place of the built-in English one.");

  /** Below this margin the built-in model is wrong more often than right. */
  private static final double SURE_MARGIN = 0.15;

  /**
   * Only the start of a text is classified. News names its subject early, and the limit keeps the
   * stream thread from spending long on one item.
   */
  private static final int MAX_CHARS = 1000;

  private final Classifier classifier;
  private final Sections sections;

  TopicChooser(Classifier classifier) {
    this.classifier = classifier;
    this.sections = new Sections(classifier.labels());
  }

  public static TopicChooser of(Settings settings) {
    return settings.get(MODEL).map(TopicChooser::from).orElseGet(TopicChooser::builtIn);
  }

  public static TopicChooser builtIn() {
    try {
      return new TopicChooser(
          Classifier.read(requireNonNull(TopicChooser.class.getResourceAsStream("english.model"))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static TopicChooser from(Path model) {
    String fix = "Make one with 'penstock model train'.";
    if (!Files.isRegularFile(model)) {
      throw new Failure("There is no topic model at %s. %s".formatted(model, fix));
    }
    try {
      return new TopicChooser(Classifier.read(Files.newInputStream(model)));
    } catch (IOException e) {
      throw new Failure(
          "Cannot read the topic model %s: %s. %s".formatted(model, e.getMessage(), fix), e);
    }
  }

  /** Returns the topic that an item is published under. */
  public String choose(
      @Nullable String feedTopic,
      List<String> categories,
      @Nullable String link,
      @Nullable String title,
      @Nullable String summary) {
    return Optional.ofNullable(feedTopic)
        .or(() -> sections.inCategories(categories))
        .or(() -> Optional.ofNullable(link).flatMap(sections::inLink))
        .orElseGet(() -> ifSure(requireNonNullElse(title, ""), requireNonNullElse(summary, "")));
  }

  /** Returns the model's choice if it is a clear one, and otherwise {@link #GENERAL}. */
  public String ifSure(String title, String summary) {
    return classify(title, summary, SURE_MARGIN);
  }

  /**
   * Returns the model's best topic, even if another scores nearly as well. For a language that the
   * model does not know, it returns {@link #GENERAL}.
   */
  public String likeliest(String title, String summary) {
    return classify(title, summary, 0);
  }

  private String classify(String title, String summary, double leastMargin) {
    Verdict verdict = classifier.classify(opening(title), opening(summary));
    return verdict.familiar() && verdict.margin() >= leastMargin ? verdict.label() : GENERAL;
  }

  private static String opening(String text) {
    return text.substring(0, Math.min(text.length(), MAX_CHARS));
  }
}
