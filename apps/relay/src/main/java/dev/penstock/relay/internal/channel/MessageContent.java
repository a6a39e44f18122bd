package dev.penstock.relay.internal.channel;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Utf8;
import dev.penstock.node.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A message's bytes, read no further than someone asks and at most once. Thread-safe. */
public final class MessageContent {
  private static final JsonFactory UTF_8_ONLY =
      JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

  /** What the bytes are. */
  public enum Kind {
    JSON,
    TEXT,
    BINARY
  }

  private final byte[] data;
  private @Nullable Kind kind;
  private @Nullable JsonNode tree;
  private @Nullable String words;

  public MessageContent(byte[] data) {
    this.data = data;
  }

  /** Returns why the bytes are not one JSON value in UTF-8, if they are not. */
  public static Optional<String> jsonError(byte[] data) {
    if (!Utf8.isWellFormed(data)) {
      return Optional.of("it is not UTF-8");
    }
    try (JsonParser parser = UTF_8_ONLY.createParser(data)) {
      if (parser.nextToken() == null) {
        return Optional.of("it is empty");
      }
      parser.skipChildren();
      return parser.nextToken() == null
          ? Optional.empty()
          : Optional.of("more follows its first value");
    } catch (IOException e) {
      return String.valueOf(e.getMessage()).lines().findFirst();
    }
  }

  /** Returns text in the form in which keywords are compared. */
  public static String fold(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }

  public synchronized Kind kind() {
    if (kind == null) {
      kind =
          jsonError(data).isEmpty() ? Kind.JSON : Utf8.isWellFormed(data) ? Kind.TEXT : Kind.BINARY;
    }
    return kind;
  }

  /** Returns the JSON value, text as a string, and a missing node for anything else. */
  public synchronized JsonNode tree() {
    if (tree == null) {
      tree =
          switch (kind()) {
            case JSON -> parse();
            case TEXT -> TextNode.valueOf(new String(data, StandardCharsets.UTF_8));
            case BINARY -> MissingNode.getInstance();
          };
    }
    return tree;
  }

  /**
   * Returns the {@linkplain #fold folded} strings in these fields, or in all if none is named.
   * Every call must name the same fields.
   */
  public synchronized String words(List<String> fields) {
    if (words == null) {
      StringBuilder all = new StringBuilder();
      if (fields.isEmpty()) {
        addStrings(tree(), all);
      }
      fields.forEach(field -> addStrings(tree().path(field), all));
      words = fold(all.toString());
    }
    return words;
  }

  private JsonNode parse() {
    try {
      return Json.mapper().readTree(data);
    } catch (IOException | NumberFormatException e) {
      return MissingNode.getInstance(); // Well-formed, but with a number that Java cannot hold.
    }
  }

  private static void addStrings(JsonNode node, StringBuilder all) {
    if (node.isTextual()) {
      all.append(node.textValue()).append('\n');
    }
    node.forEach(child -> addStrings(child, all));
  }
}
