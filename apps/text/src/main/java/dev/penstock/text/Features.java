package dev.penstock.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns a text into the features that a classifier uses: the words and the pairs of adjacent words
 * that occur in it. How often they occur is ignored.
 */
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

  /**
   * Says whether a feature is a single word. Only words, not numbers or pairs, show whether the
   * model knows a text's language.
   */
  static boolean isWord(String feature) {
    return !isPair(feature) && Character.isLetter(feature.codePointAt(0));
  }

  private static void add(List<String> words, Float weight, Map<String, Float> features) {
    String previous = null;
    for (String word : words) {
      features.put(word, weight);
      // Ideographs are not paired here, because each of their words is already a pair.
      boolean pairs = !Character.isIdeographic(word.codePointAt(0));
      if (pairs && previous != null) {
        features.put(previous + ' ' + word, weight * PAIR);
      }
      previous = pairs ? word : null;
    }
  }
}
