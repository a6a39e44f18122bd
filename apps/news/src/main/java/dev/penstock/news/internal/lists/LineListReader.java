package dev.penstock.news.internal.lists;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a list with a feed on each line: a URL, or a JSON object. */
final class LineListReader {
  private static final int LINE_CHARS = 65_536;
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /** What a spreadsheet's empty cells, or the commas of a JSON list, leave on a line. */
  private static final CharMatcher PADDING = Entries.BLANK.or(CharMatcher.anyOf(",;"));

  private static final CharMatcher QUOTES = CharMatcher.anyOf("\"'<>“”‘’");
  private static final Pattern BULLET = Pattern.compile("^(?:[-*•]|\\d{1,6}[.)])\\s+");

  private LineListReader() {}

  static void read(String text, Entries entries) throws UnreadableListException {
    int number = 0;
    for (String untrimmed : Splitter.on('\n').split(text)) {
      number++;
      String line = PADDING.trimFrom(untrimmed);
      if (line.isEmpty() || isComment(line) || line.equals("[") || line.equals("]")) {
        continue;
      }
      if (line.length() > LINE_CHARS) {
        entries.reject(number, "the line is longer than " + LINE_CHARS + " characters");
      } else if (line.startsWith("{")) {
        readObject(number, line, entries);
      } else {
        readUrl(number, line, entries);
      }
    }
  }

  private static boolean isComment(String text) {
    return text.startsWith("#") || text.startsWith("\"#") || text.startsWith("// ");
  }

  private static void readUrl(int number, String line, Entries entries)
      throws UnreadableListException {
    String entry = BULLET.matcher(line).replaceFirst("");
    int gap = Entries.BLANK.indexIn(entry);
    if (gap < 0 || isComment(Entries.BLANK.trimLeadingFrom(entry.substring(gap)))) {
      String word = gap < 0 ? entry : entry.substring(0, gap);
      boolean quoted = QUOTES.matches(word.charAt(0));
      entries.add(number, quoted ? QUOTES.trimFrom(word) : word, null, null);
    } else {
      entries.reject(number, "expected one URL and nothing else: " + Entries.quoted(line));
    }
  }

  private static void readObject(int number, String line, Entries entries)
      throws UnreadableListException {
    ObjectNode object;
    try {
      object = JSON.readValue(line, ObjectNode.class);
    } catch (JsonProcessingException e) {
      // Jackson's message would quote the line, which may hold a secret header.
      entries.reject(number, "not valid JSON; write each feed as one object on one line");
      return;
    }
    JsonNode url = object.path("url");
    JsonNode topic = object.path("topic");
    String title = object.path("title").textValue();
    String name = topic.isTextual() ? TopicNames.of(topic.textValue()).orElse(null) : null;
    boolean wantsTopic = topic.isContainerNode() || !topic.asText("").isBlank();
    if (!url.isTextual()) {
      entries.reject(number, "the object has no \"url\"");
    } else if (wantsTopic && name == null) {
      entries.reject(number, "\"topic\" must be text with a letter or a digit in it");
    } else {
      object.remove(List.of("url", "title", "topic"));
      entries.add(number, url.textValue(), title, name, object);
    }
  }
}
