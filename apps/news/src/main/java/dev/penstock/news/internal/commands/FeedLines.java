package dev.penstock.news.internal.commands;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;

/** The lines that tell a person what a command has done to a feed. */
final class FeedLines {
  private FeedLines() {}

  static String named(String verb, JsonNode feed) {
    String line =
        "%s %s (%s)".formatted(verb, feed.path("url").asText(), feed.path("channel").asText());
    return feed.hasNonNull("duplicateOf")
        ? line + ", a duplicate of feed " + feed.path("duplicateOf").asText()
        : line;
  }

  /** Says what has changed in a feed. The line begins with {@code otherwise} if nothing has. */
  static String edited(String otherwise, JsonNode feed) {
    return feed.path("changes").isEmpty()
        ? named(otherwise, feed) + ": nothing changed"
        : named("Changed", feed) + ": " + changes(feed.path("changes"));
  }

  static String changes(JsonNode changes) {
    return changes.valueStream().map(FeedLines::change).collect(joining("; "));
  }

  private static String change(JsonNode change) {
    String field = change.path("field").asText();
    JsonNode from = change.path("from");
    JsonNode to = change.path("to");
    if (from.isNull()) {
      return field + " set to " + to;
    }
    return to.isNull()
        ? field + " removed (was " + from + ")"
        : field + " from " + from + " to " + to;
  }
}
