package dev.penstock.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Application;
import dev.penstock.node.internal.http.OpenApi;
import dev.penstock.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the HTTP page true to the OpenAPI files. {@code -Dmanual.rewrite} rewrites it. */
class HttpManualTest {
  private static final String MARK =
      "<!-- The rest is generated from the OpenAPI files; see CONTRIBUTING.md. -->\n";

  private final JsonNode api =
      OpenApi.merge(
          "",
          ServiceLoader.load(Application.class).stream()
              .map(ServiceLoader.Provider::get)
              .sorted(Comparator.comparing(Application::name))
              .flatMap(application -> application.openApi().stream())
              .toList());

  @Test
  void theHttpPageListsEveryRouteAndShape() throws IOException {
    Path page = SharedData.checkout().resolve("docs/http-api.md");
    String text = Files.readString(page);
    String expected = text.substring(0, text.indexOf(MARK)) + MARK + routes() + shapes();
    if (Boolean.getBoolean("manual.rewrite")) {
      Files.writeString(page, expected);
    }
    assertThat(page)
        .as("Rewrite it with -Dtest=HttpManualTest -Dmanual.rewrite")
        .hasContent(expected);
  }

  private String routes() {
    Map<String, String> byTag = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> path : api.path("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        if (!method.getKey().equals("parameters")) {
          String route = method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey();
          String tag = method.getValue().at("/tags/0").asText().toLowerCase(Locale.ROOT);
          byTag.merge(tag, operation(route, method.getValue(), path.getValue()), String::concat);
        }
      }
    }
    return byTag.entrySet().stream()
        .map(tag -> "\n## Routes: " + tag.getKey() + "\n" + tag.getValue())
        .collect(joining());
  }

  private String operation(String route, JsonNode operation, JsonNode path) {
    String parameters =
        Stream.of(path, operation)
            .flatMap(owner -> owner.path("parameters").valueStream())
            .map(this::resolve)
            .filter(
                parameter ->
                    !parameter.path("in").asText().equals("path") || parameter.has("description"))
            .map(
                p ->
                    row(
                        parameterName(p),
                        type(p.path("schema")),
                        p.path("description").asText() + maximumAndDefault(p.path("schema"))))
            .collect(joining());
    String body = operation.has("requestBody") ? content("body", operation.get("requestBody")) : "";
    String answers =
        operation
            .path("responses")
            .propertyStream()
            .filter(response -> !response.getKey().equals("default"))
            .map(response -> content(response.getKey(), response.getValue()))
            .collect(joining());
    String about =
        operation.path("summary").asText().replaceFirst("\\.?$", ". ")
            + operation.path("description").asText();
    return "\n### `%s`\n\n%s\n\n| part | type | meaning |\n| --- | --- | --- |\n%s"
        .formatted(route, prose(about), parameters + body + answers);
  }

  private static String parameterName(JsonNode parameter) {
    String form =
        switch (parameter.path("in").asText()) {
          case "query" -> "`?%s=`";
          case "header" -> "`%s:`";
          default -> "`{%s}`";
        };
    return form.formatted(parameter.path("name").asText());
  }

  private String content(String name, JsonNode reference) {
    JsonNode message = resolve(reference);
    String types =
        message
            .path("content")
            .propertyStream()
            .map(
                media ->
                    media.getKey().endsWith("json")
                        ? type(media.getValue().path("schema"))
                        : "`" + media.getKey() + "`")
            .distinct()
            .collect(joining(", "));
    return row(name, types, message.path("description").asText());
  }

  private String shapes() {
    return "\n## Shapes\n"
        + api.at("/components/schemas")
            .propertyStream()
            .filter(schema -> schema.getValue().has("properties"))
            .map(schema -> shape(schema.getKey(), schema.getValue()))
            .collect(joining());
  }

  private String shape(String name, JsonNode schema) {
    String about =
        schema.has("description") ? prose(schema.get("description").asText()) + "\n\n" : "";
    return "\n### %s\n\n%s| field | type | meaning |\n| --- | --- | --- |\n%s"
        .formatted(name, about, fields("", schema));
  }

  /** Lists an object's fields, and below each the fields of an object that has no name. */
  private String fields(String prefix, JsonNode object) {
    StringBuilder rows = new StringBuilder();
    for (Map.Entry<String, JsonNode> field : object.path("properties").properties()) {
      JsonNode schema = field.getValue();
      String name = prefix + field.getKey() + (schema.path("items").has("properties") ? "[]" : "");
      JsonNode inner = schema.has("items") ? schema.get("items") : schema;
      String meaning = resolve(schema).path("description").asText();
      if (!inner.has("properties") || !meaning.isEmpty()) {
        rows.append(
            row("`" + name + "`", inner.has("properties") ? "object" : type(schema), meaning));
      }
      rows.append(fields(name + ".", inner));
    }
    return rows.toString();
  }

  private String type(JsonNode schema) {
    if (schema.has("$ref")) {
      String name = schema.get("$ref").asText().replaceFirst(".*/", "");
      return resolve(schema).has("properties")
          ? "[%s](#%s)".formatted(name, name.toLowerCase(Locale.ROOT))
          : type(resolve(schema));
    }
    if (schema.has("allOf") || schema.has("oneOf")) {
      return schema
          .path(schema.has("allOf") ? "allOf" : "oneOf")
          .valueStream()
          .map(this::type)
          .collect(joining(schema.has("allOf") ? " and " : " or "));
    }
    if (schema.has("enum")) {
      return schema
          .get("enum")
          .valueStream()
          .map(value -> "`" + value.asText() + "`")
          .collect(joining(", "));
    }
    if (schema.has("properties")) {
      return schema
          .get("properties")
          .propertyStream()
          .map(field -> "`" + field.getKey() + "`: " + type(field.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (schema.has("items")) {
      return "list of " + type(schema.get("items"));
    }
    JsonNode type = schema.path("type");
    String names =
        type.isArray()
            ? type.valueStream().map(JsonNode::asText).collect(joining(" or "))
            : type.asText("any JSON");
    return schema.path("format").asText().equals("date-time")
        ? names.replace("string", "time")
        : names;
  }

  private JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? api.requiredAt(node.get("$ref").asText().substring(1)) : node;
  }

  private static String maximumAndDefault(JsonNode schema) {
    return (schema.has("maximum") ? " At most `" + schema.get("maximum").asText() + "`." : "")
        + (schema.has("default") ? " Default: `" + schema.get("default").asText() + "`." : "");
  }

  private static String row(String name, String type, String meaning) {
    return "| %s | %s | %s |\n".formatted(name, type, prose(meaning).replace("|", "\\|"));
  }

  private static String prose(String text) {
    return text.strip().replace('\n', ' ');
  }
}
