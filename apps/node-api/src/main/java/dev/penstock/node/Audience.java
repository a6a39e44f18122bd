package dev.penstock.node;

/**
 * Says who may call a route.
 *
 * <pre>{@code
 * node.routes().add(GET, "/ping", Audience.PUBLIC, call -> call.reply(200, "pong"));
 * }</pre>
 */
public enum Audience {
  /**
   * Only callers with the admin token. If the node has no admin token, any local program may call.
   */
  ADMIN,

  /**
   * Anyone except callers with an invalid token, and web pages of other sites that {@code
   * --cors-origins} does not list. The handler must check what the {@link Caller} may do.
   */
  SCOPED,

  /**
   * Anyone, whatever the {@code Host}, {@code Origin} or token. Use this for health probes, and for
   * callbacks that authenticate in another way. The caller is always anonymous.
   */
  PUBLIC
}
