package dev.penstock.news.internal.lists;

import com.google.common.base.CharMatcher;
import dev.penstock.news.internal.parse.PlainText;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns what a person calls a folder or a topic into the last part of a channel's name. */
public final class TopicNames {
  private static final int MAX_CHARS = 64;

  /**
   * Matches everything but letters and digits. A combining mark stays if it follows a letter, and
   * goes if it follows a removed character such as an emoji.
   */
  private static final Pattern SEPARATORS = Pattern.compile("(?:[^\\p{L}\\p{M}\\p{N}]\\p{M}*+)++");

  private static final CharMatcher DASH = CharMatcher.is('-');

  private TopicNames() {}

  /**
   * Returns the letters and digits of a label, in any script and in lower case, with one dash for
   * anything between them: {@code Tech News} gives {@code tech-news}. The result is empty if the
   * label has no letter or digit.
   */
  public static Optional<String> of(String label) {
    String folded =
        Normalizer.normalize(PlainText.cut(label, MAX_CHARS * 16), Normalizer.Form.NFKC)
            .toLowerCase(Locale.ROOT);
    String dashed = DASH.trimFrom(SEPARATORS.matcher(folded).replaceAll("-"));
    return Optional.of(DASH.trimFrom(PlainText.cut(dashed, MAX_CHARS)))
        .filter(name -> !name.isEmpty());
  }
}
