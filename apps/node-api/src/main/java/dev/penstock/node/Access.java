package dev.penstock.node;

/** The node's access rules. Thread-safe, and quick enough for an event loop. */
public interface Access {
  /** Returns a caller that has shown no token: an admin when the node has no admin token. */
  Caller withoutToken();

  /**
   * Returns the bearer of the admin token, or of an HS256 JWT signed with {@code --jwt-secret}.
   *
   * @throws Problem a 401, if the token is neither or has expired
   */
  Caller withToken(String token);
}
