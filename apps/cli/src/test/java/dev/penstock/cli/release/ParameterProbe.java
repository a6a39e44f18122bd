package dev.penstock.cli.release;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.List;

/**
 * Finds the parameters that a node really reads. Giving one a senseless value, or leaving it out,
 * must change the status of the reply or empty its list.
 */
final class ParameterProbe {
  /** It is no number, time or cursor, is too long for a name, and sorts after every key. */
  private static final String NONSENSE = "~".repeat(300);

  private final URI node;
  private final OpenApiDocument document;
  private final Contract contract = new Contract();

  ParameterProbe(URI node, OpenApiDocument document) {
    this.node = node;
    this.document = document;
  }

  Contract contract() {
    return contract;
  }

  /** Tries every described parameter on a request that works and can be repeated. */
  void tryAll(Request working) {
    List<Object> usual = outcome(working);
    for (JsonNode parameter : document.parameters(working.route())) {
      String name = parameter.path("name").asText();
      Request spoiled =
          parameter.path("in").asText().equals("header")
              ? working.header(name, NONSENSE)
              : working.withoutQuery(name).query(name, NONSENSE);
      if (!outcome(spoiled).equals(usual) || !outcome(working.withoutQuery(name)).equals(usual)) {
        contract.state(working.route(), "reads the " + OpenApiDocument.nameOf(parameter));
      }
    }
  }

  private List<Object> outcome(Request request) {
    Request.Reply reply = request.send(node);
    // A route that only refuses the request, as /ws refuses plain HTTP, tells by its reason.
    return List.of(
        reply.status(), reply.json().path("items").isEmpty(), reply.json().path("detail").asText());
  }
}
