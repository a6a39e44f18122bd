package dev.penstock.cli.release;

import static dev.penstock.cli.release.Contract.REQUIRES;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The OpenAPI document that a node serves. {@code OpenApiIT} holds it to the real routes. */
final class OpenApiDocument {
  private final JsonNode document;
  private final Map<String, JsonNode> operations = new TreeMap<>();

  OpenApiDocument(JsonNode document) {
    this.document = document;
    for (Map.Entry<String, JsonNode> path : document.path("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        if (method.getValue().has("responses")) {
          operations.put(
              method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(), method.getValue());
        }
      }
    }
  }

  /** Returns the query and header parameters of a route such as {@code GET /api/feeds}. */
  List<JsonNode> parameters(String route) {
    JsonNode ofPath = document.path("paths").path(route.substring(route.indexOf(' ') + 1));
    return Stream.of(ofPath, operations.getOrDefault(route, ofPath))
        .flatMap(holder -> holder.path("parameters").valueStream())
        .map(this::resolved)
        .filter(parameter -> !parameter.path("in").asText().equals("path"))
        .toList();
  }

  static String nameOf(JsonNode parameter) {
    return parameter.path("in").asText() + " parameter " + parameter.path("name").asText();
  }

  Contract describe() {
    Contract contract = new Contract();
    operations.forEach((route, operation) -> new Route(route, contract).describe(operation));
    return contract;
  }

  private JsonNode resolved(JsonNode part) {
    return part.has("$ref") ? document.at(part.get("$ref").asText().substring(1)) : part;
  }

  private final class Route {
    private final String route;
    private final Contract contract;

    Route(String route, Contract contract) {
      this.route = route;
      this.contract = contract;
    }

    void describe(JsonNode operation) {
      contract.state(route, "operation " + operation.path("operationId").asText());
      if (operation.has("security") && operation.get("security").isEmpty()) {
        contract.state(route, "needs no token");
      }
      for (JsonNode parameter : parameters(route)) {
        addSchema(nameOf(parameter), parameter.path("schema"), /* sent= */ true);
        if (parameter.path("required").asBoolean()) {
          contract.state(route, REQUIRES + nameOf(parameter));
        }
      }
      JsonNode body = resolved(operation.path("requestBody"));
      addContent("body", body, /* sent= */ true);
      if (body.path("required").asBoolean()) {
        contract.state(route, REQUIRES + "a body");
      }
      body.path("content").forEach(content -> addRequiredFields(content.path("schema")));
      operation
          .path("responses")
          .forEachEntry(
              (status, reply) -> {
                if (!status.equals("default")) {
                  addContent("reply " + status, resolved(reply), /* sent= */ false);
                  contract.state(route, "reply " + status);
                }
              });
    }

    private void addContent(String name, JsonNode holder, boolean sent) {
      holder
          .path("content")
          .forEachEntry(
              (type, content) -> {
                contract.state(route, name + " in " + type);
                addSchema(name + " $", content.path("schema"), sent);
              });
    }

    private void addRequiredFields(JsonNode reference) {
      JsonNode schema = resolved(reference);
      schema
          .path("required")
          .forEach(field -> contract.state(route, REQUIRES + "body $." + field.asText()));
      schema.path("allOf").forEach(this::addRequiredFields);
    }

    /** What a client sends may gain types, but what it receives may not. */
    private void addSchema(String path, JsonNode reference, boolean sent) {
      JsonNode schema = resolved(reference);
      JsonNode type = schema.path("type");
      List<String> types =
          (type.isArray() ? type.valueStream() : Stream.of(type))
              .map(each -> each.asText().isEmpty() ? "any" : each.asText())
              .sorted()
              .toList();
      contract.imply(route, path + ": any");
      if (sent) {
        types.forEach(each -> contract.state(route, path + ": " + each));
      } else {
        contract.state(route, path + ": " + String.join(" or ", types));
      }
      schema.path("enum").forEach(value -> contract.state(route, path + " can be " + value));
      schema.path("allOf").forEach(part -> addSchema(path, part, sent));
      schema.path("properties").forEachEntry((name, of) -> addSchema(path + "." + name, of, sent));
      if (schema.has("items")) {
        addSchema(path + "[]", schema.get("items"), sent);
      }
    }
  }
}
