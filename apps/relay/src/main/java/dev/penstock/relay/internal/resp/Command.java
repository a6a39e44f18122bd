package dev.penstock.relay.internal.resp;

import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A Redis command that the relay supports.
 *
 * @param name its name in lower case. A subcommand is written like {@code client|id}.
 * @param arity how many words it has, including its name. As in Redis, -N means at least N.
 */
record Command(String name, int arity, Kind kind, BiConsumer<Session, Request> action) {
  private static final Set<String> WITHOUT_TOKEN = Set.of("auth", "hello", "quit", "reset");
  private static final Set<String> IN_SUBSCRIBED_MODE = Set.of("ping", "quit", "reset");

  /** Decides when a command may run. */
  enum Kind {
    PLAIN,
    /** It may start while earlier publishes are still waiting for their commit. */
    PUBLISH,
    /** It changes subscriptions, and is refused inside a transaction. */
    SUBSCRIPTION,
    /** It runs at once even after {@code MULTI}, when other commands are queued. */
    CONTROL
  }

  boolean takes(int words) {
    return arity < 0 ? words >= -arity : words == arity;
  }

  boolean needsNoToken() {
    return WITHOUT_TOKEN.contains(name);
  }

  boolean isAllowedInSubscribedMode() {
    return kind == Kind.SUBSCRIPTION || IN_SUBSCRIBED_MODE.contains(name);
  }
}
