package dev.penstock.node;

/** Who reaches a route's handler. */
public enum Audience {
  /** The admin token's holders, and local programs when there is no such token. */
  ADMIN,

  /**
   * Anyone but foreign web pages and bearers of an invalid token. The handler checks the {@link
   * Caller}'s scopes.
   */
  SCOPED,

  /**
   * Anyone, whatever the {@code Host}, {@code Origin} or token: health probes, and callbacks that
   * prove themselves another way. The caller is anonymous.
   */
  PUBLIC
}
