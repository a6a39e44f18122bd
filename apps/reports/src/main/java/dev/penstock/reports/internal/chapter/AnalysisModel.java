package dev.penstock.reports.internal.chapter;

import static java.util.Objects.requireNonNull;

import dev.penstock.text.Classifier;
import dev.penstock.text.Trainer;
import dev.penstock.text.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Naive Bayes on one question: is this segment the management's analysis? Thread-safe. */
public final class AnalysisModel {
  private static final String ANALYSIS = "analysis";
  private static final String OTHER = "other";

  /** Rarer pairs of characters are mostly one company's names. */
  private static final int MIN_EXAMPLES = 5;

  /** Text with little Chinese in it counts a little against. */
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

  /** Returns the evidence for the chapter if above zero, and against it if below. */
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

  /** Drops figures and Latin names, and joins the words that a line break split. */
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
