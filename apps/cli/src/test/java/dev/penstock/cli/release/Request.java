package dev.penstock.cli.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A request to a node.
 *
 * @param route as OpenAPI names it, such as {@code GET /api/feeds/{id}}
 * @param target the real path and query
 */
record Request(String route, String target, Map<String, String> headers, String body) {
  static final Duration PATIENCE = Duration.ofMinutes(1);
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A status, and the body if that is JSON. */
  record Reply(int status, JsonNode json) {}

  static Request to(String route, String... pathValues) {
    String path = route.substring(route.indexOf(' ') + 1);
    for (String value : pathValues) {
      path = path.replaceFirst("\\{\\w+}", ApiClient.encode(value));
    }
    return new Request(route, path, Map.of(), "");
  }

  Request query(String name, String value) {
    String parameter = (target.contains("?") ? "&" : "?") + name + "=" + ApiClient.encode(value);
    return new Request(route, target + parameter, headers, body);
  }

  Request withoutQuery(String name) {
    return new Request(
        route, target.replaceAll("(?<=[?&])" + Pattern.quote(name) + "=[^&]*", ""), headers, body);
  }

  Request header(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Request(route, target, more, body);
  }

  Request body(String text) {
    return new Request(route, target, headers, text);
  }

  HttpResponse<InputStream> open(URI node) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(node.resolve(target))
            .timeout(PATIENCE)
            .method(route.substring(0, route.indexOf(' ')), BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return HTTP.sendAsync(request.build(), BodyHandlers.ofInputStream()).join();
  }

  Reply send(URI node) {
    HttpResponse<InputStream> response = open(node);
    try (InputStream content = response.body()) {
      boolean isJson = response.headers().firstValue("Content-Type").orElse("").contains("json");
      return new Reply(
          response.statusCode(),
          isJson ? Json.mapper().readTree(content) : MissingNode.getInstance());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
