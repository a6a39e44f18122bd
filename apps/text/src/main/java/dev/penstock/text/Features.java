package dev.penstock.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a classifier sees of a text: which words and pairs of words occur, not how often. */
final class Features {
  private static final float TITLE = 2;
  private static final float BODY = 1;
  private static final float PAIR = 0.5f;

  private Features() {}

  /** Returns each feature with its weight. */
  static Map<String, Float> of(String title, String body) {
    List<String> bodyWords = Words.of(body);
    Map<String, Float> features = new HashMap<>(64 + 2 * bodyWords.size());
    add(bodyWords, BODY, features);
    add(Words.of(title), TITLE, features);
    return features;
  }

  static boolean isPair(String feature) {
    return feature.indexOf(' ') >= 0;
  }

  /** Says whether a feature tells anything about the language of its text. */
  static boolean isWord(String feature) {
    return !isPair(feature) && Character.isLetter(feature.codePointAt(0));
  }

  private static void add(List<String> words, Float weight, Map<String, Float> features) {
    String previous = null;
    for (String word : words) {
      features.put(word, weight);
      // Ideographs already come in pairs.
      boolean pairs = !Character.isIdeographic(word.codePointAt(0));
      if (pairs && previous != null) {
        features.put(previous + ' ' + word, weight * PAIR);
      }
      previous = pairs ? word : null;
    }
  }
}
