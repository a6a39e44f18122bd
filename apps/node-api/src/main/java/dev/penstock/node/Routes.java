package dev.penstock.node;

import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;

/** The node's HTTP routes. */
public interface Routes {
  /**
   * Adds a route. The handler runs on an event loop, so it must not block; it may throw a {@link
   * Problem}. Of two routes that match, the one added first answers.
   *
   * @param path as in OpenAPI, such as {@code /api/feeds/{id}}
   */
  void add(HttpMethod method, String path, Audience audience, Handler<Call> handler);
}
