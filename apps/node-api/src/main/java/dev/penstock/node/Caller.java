package dev.penstock.node;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Who is calling, and on which channels they may act.
 *
 * @param subscribe globs of the channels that they may read, the public ones included
 * @param publish globs of the channels that they may publish to
 * @param expiry when their token runs out; a long-lived connection must end then
 */
public record Caller(
    Kind kind, List<String> subscribe, List<String> publish, Optional<Instant> expiry) {

  /** How a caller was recognised. */
  public enum Kind {
    /** By the admin token, or as a local program when there is none. Both scopes are {@code *}. */
    ADMIN,
    /** By a JWT. */
    TOKEN,
    /** Not at all. */
    ANONYMOUS
  }

  public Caller {
    subscribe = List.copyOf(subscribe);
    publish = List.copyOf(publish);
  }

  public boolean isAdmin() {
    return kind == Kind.ADMIN;
  }

  /**
   * Returns the refusal of an action: a 401 if a token might help, otherwise a 403.
   *
   * @param action such as {@code "read the channel orders"}
   */
  public Problem mayNot(String action) {
    return kind == Kind.ANONYMOUS
        ? new Problem(401, "unauthorized", "A token is needed to " + action + ".")
        : new Problem(403, "forbidden", "This token may not " + action + ".");
  }
}
