package dev.penstock.news.internal.topics;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises the names that publishers give their sections, in categories and in links. */
final class Sections {
  private static final Map<String, String> USUAL_NAMES =
      Map.of(
          "business",
          """
          economy economics finance money markets companies investing
          wirtschaft finanzen économie economie economía economia negocios
          экономика бизнес финансы 财经 经济 金融 財經 経済""",
          "entertainment",
          """
          arts culture movies film films music tv television celebrity celebrities showbiz
          kultur unterhaltung cinéma musique cultura espectáculos
          культура кино музыка 娱乐 娛樂 电影 エンタメ""",
          "health",
          """
          medicine wellness healthcare fitness gesundheit santé sante salud saúde saude salute
          здоровье медицина 健康 医疗""",
          "people",
          "lifestyle parenting relationships",
          "politics",
          """
          elections election us-politics uk-politics politik politique política politica
          политика 政治 时政""",
          "science",
          """
          environment climate astronomy physics biology wissenschaft wissen sciences ciencia
          ciência scienza наука 科学""",
          "sport",
          """
          sports football soccer basketball baseball tennis cricket golf rugby hockey olympics
          nba nfl mlb nhl fussball fußball deportes esportes спорт футбол 体育 體育 スポーツ""",
          "tech",
          """
          technology gadgets computing software programming cybersecurity technik technologie
          tecnología tecnologia технологии 科技 数码 テクノロジー""",
          "world",
          """
          international ausland monde mundo internacional esteri мир в-мире 国际 國際 国際""");

  private static final int MAX_CATEGORIES = 50;
  private static final Splitter LEVELS = Splitter.on(CharMatcher.anyOf("/>|,:&")).trimResults();
  private static final Pattern GAPS = Pattern.compile("[\\s_-]+");

  /**
   * Captures a link's subdomain and its first three folders. The first label of the host counts as
   * a subdomain only if a longer label and a dot follow, so {@code sport.com} has none.
   */
  private static final Pattern LINK =
      Pattern.compile(
          "(?i)https?://(?:([a-z]+)\\.(?=[^./?#]{4,}\\.))?[^/?#]*/?((?:[^/?#]*/){0,3})");

  private final Map<String, String> topicByName = new HashMap<>();

  /**
   * Recognises each topic by its own name, and a built-in topic also by its usual section names.
   */
  Sections(List<String> topics) {
    for (String topic : topics) {
      Splitter.on(CharMatcher.whitespace())
          .omitEmptyStrings()
          .split(USUAL_NAMES.getOrDefault(topic, ""))
          .forEach(name -> topicByName.put(name, topic));
    }
    topics.forEach(topic -> topicByName.put(topic, topic));
    topicByName.remove(TopicChooser.GENERAL);
  }

  Optional<String> inCategories(List<String> categories) {
    return majority(categories.stream().limit(MAX_CATEGORIES).flatMap(LEVELS::splitToStream));
  }

  /**
   * Finds a topic in the link's subdomain and first three folders. The last part of the path is
   * ignored, because it names the article and not a section.
   */
  Optional<String> inLink(String link) {
    Matcher parts = LINK.matcher(link);
    if (!parts.lookingAt()) {
      return Optional.empty();
    }
    return majority(
        Stream.concat(
            Stream.ofNullable(parts.group(1)), Splitter.on('/').splitToStream(parts.group(2))));
  }

  private Optional<String> majority(Stream<String> names) {
    List<String> votes = names.flatMap(name -> Stream.ofNullable(topicOf(name))).toList();
    return votes.stream().collect(groupingBy(topic -> topic, counting())).entrySet().stream()
        .filter(tally -> 2 * tally.getValue() > votes.size())
        .map(Map.Entry::getKey)
        .findAny();
  }

  private @Nullable String topicOf(String section) {
    String name = GAPS.matcher(section.toLowerCase(Locale.ROOT)).replaceAll("-");
    return topicByName.getOrDefault(name, topicByName.get(name.replace("-news", "")));
  }
}
