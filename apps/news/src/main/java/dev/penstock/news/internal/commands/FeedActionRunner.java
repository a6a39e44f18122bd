package dev.penstock.news.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.news.internal.lists.FeedLists;
import dev.penstock.news.internal.lists.ListedFeed;
import dev.penstock.news.internal.lists.UnreadableListException;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Problem;
import dev.penstock.node.Terminal;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;

/** Runs an action on each feed that the user named, and prints the result of each. */
record FeedActionRunner(CommandSpec spec, ClientOptions options) {

  /**
   * Runs the action and returns the exit status. If the node refuses one name, the others still
   * run.
   */
  int forEach(
      List<String> names, Function<JsonNode, String> describe, Function<String, JsonNode> action) {
    int status = 0;
    for (String name : names) {
      try {
        JsonNode feed = action.apply(name);
        String line = describe.apply(feed);
        spec.commandLine().getOut().println(Terminal.line(options.json() ? feed.toString() : line));
      } catch (Problem problem) {
        if (!List.of(400, 404, 409).contains(problem.status())) {
          throw problem;
        }
        String shown = name.replaceFirst("[^/]*@", "");
        spec.commandLine().getErr().println(Terminal.line(shown + ": " + problem.detail()));
        status = 1;
      }
    }
    return status;
  }

  /** Reads a URL by the rules for a list of feeds, so that {@code example.com} needs no scheme. */
  static String url(String typed) {
    try {
      List<ListedFeed> listed = FeedLists.read(typed.getBytes(UTF_8)).feeds();
      return listed.size() == 1 ? listed.get(0).url() : typed;
    } catch (UnreadableListException e) {
      return typed;
    }
  }
}
