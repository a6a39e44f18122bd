package dev.penstock.relay.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.penstock.node.Call;
import dev.penstock.node.Problem;
import dev.penstock.relay.ChannelFamily;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.MessageContent;
import dev.penstock.relay.internal.sequence.ChannelRules;
import java.lang.Character.UnicodeScript;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Applies the query parameters {@code q}, {@code only} and {@code fields}, which choose the
 * messages that a subscriber gets and the fields of each.
 *
 * @param keywords case-folded words that must all occur. One that ends in a star matches any word
 *     that starts with it.
 * @param fields dotted paths of the fields to keep. If there are none, all fields are kept.
 */
record MessageFilter(
    ChannelRules rules, List<String> keywords, boolean onlyNew, List<String> fields) {
  private static final int MOST_TERMS = 32;
  private static final int LONGEST_TERM = 100;
  private static final Set<UnicodeScript> WITHOUT_SPACES =
      EnumSet.of(
          UnicodeScript.HAN,
          UnicodeScript.HIRAGANA,
          UnicodeScript.KATAKANA,
          UnicodeScript.HANGUL,
          UnicodeScript.THAI);

  static MessageFilter of(Call call, ChannelRules rules) {
    Optional<String> only = call.query("only").filter(given -> !given.isEmpty());
    if (only.isPresent() && !only.get().equals("new")) {
      throw Problem.badRequest("The parameter 'only' must be 'new', not '" + only.get() + "'.");
    }
    return new MessageFilter(
        rules,
        terms(call, "q", CharMatcher.whitespace()).stream().map(MessageContent::fold).toList(),
        only.isPresent(),
        terms(call, "fields", CharMatcher.is(',')));
  }

  boolean accepts(ChannelName channel, MessageContent content) {
    if (onlyNew
        && (content.tree().path("backfill").asBoolean()
            || content.tree().path("revision").asDouble() > 1)) {
      return false;
    }
    if (keywords.isEmpty()) {
      return true;
    }
    String words =
        content.words(rules.family(channel).map(ChannelFamily::searchedFields).orElse(List.of()));
    return keywords.stream().allMatch(keyword -> occurs(keyword, words));
  }

  /** Returns {@link #accepts} as a test of stored messages, or nothing if every message passes. */
  Optional<Predicate<Message>> asPredicate() {
    return onlyNew || !keywords.isEmpty()
        ? Optional.of(
            message -> accepts(message.stamp().channel(), new MessageContent(message.data())))
        : Optional.empty();
  }

  /**
   * Returns a JSON object cut down to the wanted fields, or nothing if the data is sent unchanged.
   */
  Optional<JsonNode> trim(MessageContent content) {
    if (fields.isEmpty() || !(content.tree() instanceof ObjectNode whole)) {
      return Optional.empty();
    }
    ObjectNode part = whole.objectNode();
    fields.forEach(path -> copy(path, whole, part));
    return Optional.of(part);
  }

  private static void copy(String path, JsonNode from, ObjectNode to) {
    int dot = path.indexOf('.');
    if (from.has(path)) {
      to.set(path, from.get(path).deepCopy());
    } else if (dot > 0 && from.path(path.substring(0, dot)).isObject()) {
      String field = path.substring(0, dot);
      copy(path.substring(dot + 1), from.get(field), to.withObjectProperty(field));
    }
  }

  private static boolean occurs(String keyword, String text) {
    boolean prefix = keyword.length() > 1 && keyword.endsWith("*");
    String word = prefix ? keyword.substring(0, keyword.length() - 1) : keyword;
    for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      if (isBoundary(text, at) && (prefix || isBoundary(text, at + word.length()))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBoundary(String text, int at) {
    return at == 0
        || at == text.length()
        || !joins(text.codePointBefore(at))
        || !joins(text.codePointAt(at));
  }

  private static boolean joins(int character) {
    return Character.isLetterOrDigit(character)
        && !WITHOUT_SPACES.contains(UnicodeScript.of(character));
  }

  private static List<String> terms(Call call, String parameter, CharMatcher separator) {
    Splitter splitter = Splitter.on(separator).trimResults().omitEmptyStrings();
    List<String> terms =
        call.context().queryParam(parameter).stream().flatMap(splitter::splitToStream).toList();
    if (terms.size() > MOST_TERMS || terms.stream().anyMatch(t -> t.length() > LONGEST_TERM)) {
      throw Problem.badRequest(
          "The parameter %s takes up to %d terms, each of up to %d characters."
              .formatted(parameter, MOST_TERMS, LONGEST_TERM));
    }
    return terms;
  }
}
