package dev.penstock.news.internal.lists;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;

/** Reads a list of feeds in JSON. It never shows Jackson's messages, which may quote a password. */
final class JsonListReader {
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_TRAILING_COMMA).build();

  private JsonListReader() {}

  static void readLine(int line, String text, FeedListBuilder entries)
      throws UnreadableListException {
    try {
      add(
          line,
          JSON.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(text),
          entries);
    } catch (JsonProcessingException e) {
      entries.reject(line, "not valid JSON; write each feed as one object on one line");
    }
  }

  /** Reads an array of URLs or objects, laid out in any way. */
  static void readArray(String text, FeedListBuilder entries) throws UnreadableListException {
    int line = 1;
    try (JsonParser json = JSON.createParser(text)) {
      json.nextToken();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        line = json.currentTokenLocation().getLineNr();
        add(line, JSON.readTree(json), entries);
      }
    } catch (IOException e) {
      entries.reject(line, "the JSON breaks off here, so the rest of the file was not read");
    }
  }

  private static void add(int line, JsonNode entry, FeedListBuilder entries)
      throws UnreadableListException {
    JsonNode url = entry.path("url");
    JsonNode topic = entry.path("topic");
    String title = entry.path("title").textValue();
    String name = topic.isTextual() ? TopicNames.of(topic.textValue()).orElse(null) : null;
    boolean wantsTopic = topic.isContainerNode() || !topic.asText("").isBlank();
    if (entry.isTextual()) {
      entries.add(line, entry.textValue(), null, null);
    } else if (!url.isTextual()) {
      entries.reject(line, "the entry has no \"url\"");
    } else if (wantsTopic && name == null) {
      entries.reject(line, "\"topic\" must be text with a letter or a digit in it");
    } else {
      ObjectNode settings = ((ObjectNode) entry).remove(List.of("url", "title", "topic"));
      entries.add(line, url.textValue(), title, name, settings);
    }
  }
}
