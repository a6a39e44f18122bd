package dev.penstock.news.internal.parse;

import com.google.common.collect.Maps;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of months and time zones, in lower case. */
final class DateWords {
  /**
   * The offsets of zone abbreviations. One that several regions use has only the meaning given
   * here.
   */
  private static final String ZONE_TABLE =
      """
      +00:00 z ut utc gmt wet
      +01:00 cet met mez bst west wat
      +02:00 cest cedt mest mesz eet sast cat
      +03:00 eest msk eat trt idt
      +04:00 msd
      +05:00 pkt
      +05:30 ist
      +07:00 wib ict
      +08:00 hkt sgt awst pht myt wita
      +09:00 jst kst
      +09:30 acst
      +10:00 aest
      +10:30 acdt
      +11:00 aedt
      +12:00 nzst
      +13:00 nzdt
      -02:00 brst
      -02:30 ndt
      -03:00 adt brt art
      -03:30 nst
      -04:00 edt ast at
      -05:00 est cdt et
      -06:00 cst mdt ct
      -07:00 mst pdt mt
      -08:00 pst akdt pt
      -09:00 akst
      -10:00 hst
      """;

  private static final Set<String> NO_MONTHS =
      Set.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");
  private static final Map<String, ZoneOffset> ZONES = new HashMap<>();
  private static final Map<String, Integer> ENGLISH = new HashMap<>(Map.of("sept", 9));

  static {
    for (String row : ZONE_TABLE.lines().toList()) {
      List<String> words = List.of(row.split(" ", -1));
      words.stream().skip(1).forEach(name -> ZONES.put(name, ZoneOffset.of(words.get(0))));
    }
    for (Month month : Month.values()) {
      String name = month.name().toLowerCase(Locale.ROOT);
      ENGLISH.put(name, month.getValue());
      ENGLISH.put(name.substring(0, 3), month.getValue());
    }
  }

  private DateWords() {}

  static @Nullable ZoneOffset zone(String word) {
    return ZONES.get(word);
  }

  /** Returns the number of the month, from 1 to 12, or 0 if the word is not a month. */
  static int month(String word) {
    Integer english = ENGLISH.get(word);
    if (english != null) {
      return english;
    }
    return word.length() < 3 || NO_MONTHS.contains(word) ? 0 : Foreign.MONTHS.getOrDefault(word, 0);
  }

  /** Is like {@link #month}, for the languages that format 1 did not know. */
  static int rarerMonth(String word) {
    return word.length() < 3 ? 0 : Rarer.MONTHS.getOrDefault(word, 0);
  }

  /** Adds the month names of these languages to some that the JDK lacks. */
  private static Map<String, Integer> months(String languages, Map<String, Integer> others) {
    Map<String, Integer> months = new HashMap<>(others);
    for (String language : languages.split(" ", -1)) {
      Locale locale = Locale.forLanguageTag(language);
      for (Month month : Month.values()) {
        for (TextStyle style : TextStyle.values()) {
          String name = month.getDisplayName(style, locale).replace(".", "");
          months.putIfAbsent(name.toLowerCase(Locale.ROOT), month.getValue());
        }
      }
    }
    return months;
  }

  /**
   * Month names in other languages. They are loaded on first use, because the JDK's locale data is
   * slow to open.
   */
  private static final class Foreign {
    static final Map<String, Integer> MONTHS =
        months(
            "de fr es pt it nl sv da nb pl ru uk el hu tr id ro",
            Map.of("mär", 3, "mrz", 3, "fév", 2));
  }

  private static final class Rarer {
    private static final List<String> SHORT_FINNISH =
        List.of("tam hel maa huh tou kes hei elo syy lok mar jou".split(" ", -1));
    static final Map<String, Integer> MONTHS =
        months(
            "fi et cs sk bg lt lv",
            Maps.toMap(SHORT_FINNISH, name -> SHORT_FINNISH.indexOf(name) + 1));
  }
}
