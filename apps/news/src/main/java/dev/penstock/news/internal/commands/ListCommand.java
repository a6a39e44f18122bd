package dev.penstock.news.internal.commands;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Terminal;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "list",
    description = "Shows each feed, how it is doing and when it is polled next.")
final class ListCommand implements Runnable {
  private static final List<String> HEADER =
      List.of("ID", "STATUS", "NEXT POLL", "TOPIC", "URL", "TITLE OR PROBLEM");

  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Option(names = "--failing", description = "Only feeds that are failing, overdue or gone.")
  private boolean failing;

  @Option(names = "--topic", paramLabel = "T", description = "Only feeds with this topic.")
  private @Nullable String topic;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    String path =
        "/api/feeds?limit=1000"
            + (failing ? "&status=failing,overdue,gone" : "")
            + (topic == null ? "" : "&topic=" + ApiClient.encode(topic));
    if (options.json()) {
      options.client().forEach(path, feed -> out.println(Terminal.line(feed.toString())));
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    options.client().forEach(path, feed -> rows.add(row(feed)));
    rows.sort(Comparator.comparing(row -> row.get(HEADER.indexOf("URL"))));
    if (rows.isEmpty()) {
      spec.commandLine().getErr().println(nothingFound());
    } else {
      Terminal.table(out, HEADER, rows);
    }
  }

  private String nothingFound() {
    if (failing) {
      return "No feed is failing or overdue.";
    }
    return topic == null
        ? "No feeds yet. Add one with 'penstock feeds add URL'."
        : "No feed has this topic.";
  }

  private static List<String> row(JsonNode feed) {
    return List.of(
        feed.path("id").asText(),
        feed.path("status").asText(),
        feed.hasNonNull("nextPoll") ? when(Instant.parse(feed.path("nextPoll").asText())) : "-",
        feed.path("topic").asText("-"),
        feed.path("url").asText(),
        feed.path("problem").asText(feed.path("title").asText("")));
  }

  private static String when(Instant due) {
    Duration wait = Duration.between(Instant.now(), due);
    long seconds = wait.abs().toSeconds();
    if (seconds == 0) {
      return "now";
    }
    String span =
        seconds < 120
            ? seconds + "s"
            : seconds < 7_200 ? seconds / 60 + "m" : seconds / 3_600 + "h";
    return wait.isNegative() ? span + " late" : "in " + span;
  }
}
