package dev.penstock.relay.internal.resp;

import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A command that the relay knows.
 *
 * @param name in lower case; a subcommand's is like {@code client|id}
 * @param arity its number of words, the name included; if negative, the least number
 */
record Command(String name, int arity, Kind kind, BiConsumer<Session, Request> action) {
  private static final Set<String> WITHOUT_TOKEN = Set.of("auth", "hello", "quit", "reset");
  private static final Set<String> IN_SUBSCRIBED_MODE = Set.of("ping", "quit", "reset");

  /** How a command is run. */
  enum Kind {
    PLAIN,
    /** Overlaps others of its kind. */
    PUBLISH,
    /** Answers with pushes. */
    SUBSCRIPTION,
    /** Runs at once, also after {@code MULTI}. */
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
