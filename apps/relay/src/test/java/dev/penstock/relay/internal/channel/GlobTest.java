package dev.penstock.relay.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          news.*,   news.tech.ai, true
          news.*,   news_all,     false
          News.*,   news.tech,    false
          h?llo,    hello,        true
          h?llo,    héllo,        false
          h[ae]llo, hallo,        true
          h[^e]llo, hello,        false
          h[z-a]y,  hey,          true
          h[ab,     ha,           true
          a\\*,     a*,           true
          a\\*,     ab,           false
          *a*b,     xaxbxb,       true
          """)
  void matchesBytewiseWithTheSyntaxOfRedis(String pattern, String name, boolean expected) {
    assertThat(Glob.of(pattern).matches(ChannelName.of(name))).isEqualTo(expected);
  }

  @Test
  @Timeout(60)
  void manyStarsDoNotTakeExponentialTime() {
    assertThat(Glob.of("a*".repeat(120) + "b").matches(ChannelName.of("a".repeat(256)))).isFalse();
  }

  @Test
  void theIndexFindsWhatTryingEveryPatternFinds() {
    Random random = new Random(5);
    PatternIndex index = new PatternIndex();
    Set<Glob> stored = new HashSet<>();
    for (int step = 0; step < 5000; step++) {
      Glob pattern = Glob.of(word(random, "aab*?[]\\"));
      if (stored.add(pattern)) {
        index.add(pattern);
      } else {
        stored.remove(pattern);
        index.remove(pattern);
      }
      ChannelName name = ChannelName.of(word(random, "aab*"));
      assertThat(Set.copyOf(index.matching(name)))
          .isEqualTo(Set.copyOf(stored.stream().filter(glob -> glob.matches(name)).toList()));
    }
  }

  @Test
  void aScopeRulesOutOnlyPatternsThatCannotMatchInIt() {
    Scope scope = Scope.of(List.of("news.*", "chat"));
    assertThat(List.of("*", "n*", "news.t*", "cha?")).allMatch(p -> scope.mayOverlap(Glob.of(p)));
    assertThat(scope.mayOverlap(Glob.of("secret.*"))).isFalse();
  }

  @Test
  void everyNameHasOneSpellingAsText() {
    Random random = new Random(6);
    for (int i = 0; i < 1000; i++) {
      byte[] bytes = new byte[random.nextInt(5)];
      random.nextBytes(bytes);
      ChannelName name = ChannelName.of(bytes);
      assertThat(ChannelName.of(name.toString())).isEqualTo(name);
    }
  }

  private static String word(Random random, String alphabet) {
    StringBuilder word = new StringBuilder();
    random
        .ints(random.nextInt(4), 0, alphabet.length())
        .forEach(i -> word.append(alphabet.charAt(i)));
    return word.toString();
  }
}
