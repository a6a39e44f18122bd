package dev.penstock.node.internal.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.google.common.base.Throwables;
import dev.penstock.node.Json;
import dev.penstock.node.Problem;
import java.io.IOException;

/** Reads request bodies, and says what is wrong with one in the caller's terms. */
final class JsonBodies {
  private JsonBodies() {}

  static <T> T read(byte[] body, Class<T> type) {
    JsonNode tree = parse(body);
    if (tree.isMissingNode() || tree.isNull()) {
      throw Problem.badRequest("The request needs a JSON body.");
    }
    try {
      return Json.mapper().treeToValue(tree, type);
    } catch (UnrecognizedPropertyException e) {
      String known =
          e.getKnownPropertyIds().stream().map(Object::toString).sorted().collect(joining(", "));
      throw Problem.badRequest("Unknown field " + field(e) + ". The fields are " + known + ".");
    } catch (JsonProcessingException e) {
      String field = e instanceof JsonMappingException mapping ? field(mapping) : "";
      String subject = field.isEmpty() ? "The body" : "The field " + field;
      if (e instanceof MismatchedInputException) {
        throw Problem.badRequest(subject + " has the wrong type or form.");
      }
      Throwable root = Throwables.getRootCause(e);
      if (root instanceof Problem problem) {
        throw problem;
      }
      String reason =
          root instanceof JsonProcessingException json
              ? json.getOriginalMessage()
              : root.getMessage();
      throw Problem.badRequest(subject + " is wrong: " + reason);
    }
  }

  private static JsonNode parse(byte[] body) {
    try {
      return Json.mapper().readTree(body);
    } catch (IOException e) {
      JsonLocation at = e instanceof JsonProcessingException json ? json.getLocation() : null;
      throw Problem.badRequest(
          at == null
              ? "The body is not JSON that can be read: " + e.getMessage()
              : "The body is not JSON: see line %d, column %d."
                  .formatted(at.getLineNr(), at.getColumnNr()));
    }
  }

  private static String field(JsonMappingException error) {
    return error.getPath().stream()
        .map(step -> step.getFieldName() != null ? step.getFieldName() : "" + step.getIndex())
        .collect(joining("."));
  }
}
