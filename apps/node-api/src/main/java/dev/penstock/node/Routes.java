package dev.penstock.node;

import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;

/**
 * The node's HTTP routes.
 *
 * <pre>{@code
 * node.routes().add(GET, "/api/greetings/{name}", Audience.ADMIN, call ->
 *     call.reply(200, Map.of("greeting", "Hello, " + call.path("name"))));
 * }</pre>
 */
public interface Routes {
  /**
   * Adds a route. The handler runs on an event loop, so it must not block. It may throw a {@link
   * Problem}. If two routes match a request, the one that was added first answers.
   *
   * @param path a path as OpenAPI writes it, such as {@code /api/feeds/{id}}
   */
  void add(HttpMethod method, String path, Audience audience, Handler<Call> handler);
}
