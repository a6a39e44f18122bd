package dev.penstock.reports.internal.chapter;

import static java.util.Objects.requireNonNull;

import dev.penstock.text.Classifier;
import dev.penstock.text.Trainer;
import dev.penstock.text.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Scores how much a segment of a report reads like the management's analysis, with naive Bayes. It
 * is thread-safe.
 */
public final class AnalysisModel {
  private static final String ANALYSIS = "analysis";
  private static final String OTHER = "other";

  /**
   * A pair of characters that occurs in fewer segments is left out, as it is usually part of one
   * company's names.
   */
  private static final int MIN_EXAMPLES = 5;

  /**
   * The score of a segment with little Chinese in it, which counts slightly against the chapter.
   */
  private static final float UNFAMILIAR = -0.1f;

  private final Classifier classifier;

  private AnalysisModel(Classifier classifier) {
    this.classifier = classifier;
  }

  public static AnalysisModel builtIn() {
    try {
      return new AnalysisModel(
          Classifier.read(
              requireNonNull(AnalysisModel.class.getResourceAsStream("analysis.model"))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Learns from segments of the chapter, and from segments outside it. */
  public static AnalysisModel train(List<String> analysis, List<String> others) {
    Trainer trainer = new Trainer();
    analysis.forEach(segment -> trainer.add(ANALYSIS, "", chinese(segment)));
    others.forEach(segment -> trainer.add(OTHER, "", chinese(segment)));
    return new AnalysisModel(trainer.train(MIN_EXAMPLES));
  }

  /** Returns a positive score if the segment reads like the chapter, and a negative one if not. */
  public float score(String segment) {
    Verdict verdict = classifier.classify("", chinese(segment));
    if (!verdict.familiar()) {
      return UNFAMILIAR;
    }
    return (float) (verdict.label().equals(ANALYSIS) ? verdict.margin() : -verdict.margin());
  }

  public Classifier classifier() {
    return classifier;
  }

  /** Keeps only the Chinese characters, and joins words that a line break has split. */
  private static String chinese(String segment) {
    StringBuilder kept = new StringBuilder(segment.length());
    boolean gap = false;
    for (int i = 0; i < segment.length(); i++) {
      char next = segment.charAt(i);
      if (Character.isIdeographic(next)) {
        kept.append(gap ? " " : "").append(next);
        gap = false;
      } else {
        gap |= next != '\n';
      }
    }
    return kept.toString();
  }
}
