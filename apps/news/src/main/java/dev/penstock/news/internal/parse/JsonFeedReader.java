package dev.penstock.news.internal.parse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Reader;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads one JSON Feed document, version 1 or 1.1, an item at a time. */
final class JsonFeedReader {
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
              .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
              .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(ParserLimits.DEPTH)
                      .maxStringLength(FeedParser.MAX_BODY_BYTES)
                      .maxTokenCount(ParserLimits.JSON_TOKENS)
                      .build())
              .build());

  private final String url;
  private final ObjectNode head = JSON.createObjectNode();
  private final FeedBuilder feed;
  private boolean hasItemList;

  private JsonFeedReader(String url) {
    this.url = url;
    this.feed = new FeedBuilder(url);
  }

  static ParsedFeed read(Reader text, String url) throws IOException, UnreadableFeedException {
    JsonFeedReader reader = new JsonFeedReader(url);
    try (JsonParser json = JSON.createParser(text)) {
      reader.readMembers(json);
      return reader.finish(/* cutShort= */ false);
    } catch (StreamConstraintsException e) {
      throw UnreadableFeedException.overLimit(
          "the JSON is nested more than %d deep, has over %d tokens, or has too long a value"
              .formatted(ParserLimits.DEPTH, ParserLimits.JSON_TOKENS));
    } catch (JsonProcessingException e) {
      if (!reader.hasItemList) {
        throw UnreadableFeedException.notAFeed("the document is not valid JSON");
      }
      return reader.finish(/* cutShort= */ true);
    }
  }

  private void readMembers(JsonParser json) throws IOException, UnreadableFeedException {
    json.nextToken();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      if (json.nextToken() == JsonToken.START_ARRAY && name.equals("items")) {
        hasItemList = true;
        readItems(json);
      } else {
        head.set(name, JSON.<JsonNode>readTree(json));
      }
    }
  }

  private void readItems(JsonParser json) throws IOException, UnreadableFeedException {
    while (json.nextToken() != JsonToken.END_ARRAY) {
      JsonNode item = JSON.readTree(json);
      if (item.isObject()) {
        feed.add(item(item));
      }
    }
  }

  private ParsedFeed finish(boolean cutShort) throws UnreadableFeedException {
    boolean declared = head.path("version").asText().contains("jsonfeed.org");
    if (!declared && !(hasItemList && head.has("title"))) {
      throw UnreadableFeedException.notAFeed("the JSON names no JSON Feed version");
    }

    feed.title = text(head, "title");
    feed.siteUrl = link(head, "home_page_url");
    feed.selfUrl = link(head, "feed_url");
    feed.author = author(head);
    for (JsonNode hub : head.path("hubs")) {
      String address = link(hub, "url");
      if (address != null && !hub.path("type").asText().equalsIgnoreCase("rssCloud")) {
        feed.hubs.add(address);
      }
    }
    return feed.finish(cutShort);
  }

  private ItemBuilder item(JsonNode item) {
    ItemBuilder builder = new ItemBuilder();
    String id = text(item, "id");
    builder.guid(id);
    builder.title(text(item, "title"));
    builder.link(link(item, "url"));
    builder.link(link(item, "external_url"));
    builder.link(id != null && Links.isWeb(id) ? link(item, "id") : null);
    builder.summary(plain(item, "summary"));
    String html = text(item, "content_html");
    builder.content(html == null ? plain(item, "content_text") : new Markup(html, url));
    builder.author(author(item));
    builder.dates(date(item, "date_published"), date(item, "date_modified"));
    item.path("tags").forEach(tag -> builder.category(tag.textValue()));
    for (JsonNode file : item.path("attachments")) {
      builder.enclosure(link(file, "url"), text(file, "mime_type"), text(file, "size_in_bytes"));
    }
    return builder;
  }

  private static @Nullable String author(JsonNode owner) {
    String first = text(owner.path("authors").path(0), "name");
    String named = first == null ? text(owner.path("author"), "name") : first;
    return named == null ? text(owner, "author") : named;
  }

  private @Nullable Markup plain(JsonNode object, String name) {
    String text = text(object, name);
    return text == null ? null : new Markup(PlainText.toHtml(text), url);
  }

  private @Nullable String link(JsonNode object, String name) {
    String reference = text(object, name);
    return reference == null ? null : Links.resolve(url, reference);
  }

  private static @Nullable Instant date(JsonNode object, String name) {
    String text = text(object, name);
    return text == null ? null : Dates.parse(text);
  }

  private static @Nullable String text(JsonNode object, String name) {
    JsonNode value = object.path(name);
    String text = value.isTextual() || value.isNumber() ? value.asText().strip() : "";
    return text.isEmpty() ? null : text;
  }
}
