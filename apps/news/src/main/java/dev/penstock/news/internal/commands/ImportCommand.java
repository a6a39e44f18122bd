package dev.penstock.news.internal.commands;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.penstock.news.internal.api.CheckedList;
import dev.penstock.news.internal.lists.BadEntry;
import dev.penstock.news.internal.lists.ListedFeed;
import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Json;
import dev.penstock.node.Terminal;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "import", description = "Adds the feeds of a list. Safe to repeat.")
final class ImportCommand implements Runnable {
  private static final int BATCH = 1_000;
  private static final int BAR_WIDTH = 79;

  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Parameters(
      paramLabel = "FILE",
      description = "OPML, a URL on each line, or JSON Lines of feeds; - is standard input.")
  private Path file;

  @Option(
      names = "--backfill",
      paramLabel = "N",
      description = "How many of the items that each feed already has are published.")
  private @Nullable Integer backfill;

  private record Summary(int feeds, List<BadEntry> skipped) {}

  @Override
  public void run() {
    CheckedList list = CheckedList.read(file);
    for (BadEntry entry : list.skipped()) {
      String line = "Skipped line %d of %s: %s".formatted(entry.line(), file, entry.problem());
      spec.commandLine().getErr().println(Terminal.line(line));
    }
    int feeds = list.entries().size();
    if (feeds > BATCH) {
      try (ProgressBar bar = bar(feeds)) {
        send(list.entries(), bar::stepBy);
      }
    } else {
      send(list.entries(), sent -> {});
    }
    String summary =
        options.json()
            ? Json.write(new Summary(feeds, list.skipped()))
            : "Imported %d feed%s%s."
                .formatted(
                    feeds,
                    feeds == 1 ? "" : "s",
                    list.skipped().isEmpty() ? "" : " and skipped " + list.skipped().size());
    spec.commandLine().getOut().println(Terminal.line(summary));
  }

  private void send(List<ListedFeed> entries, IntConsumer progress) {
    ApiClient client = options.client();
    String path = "/api/opml" + (backfill == null ? "" : "?backfill=" + backfill);
    for (List<ListedFeed> batch : Lists.partition(entries, BATCH)) {
      String lines =
          batch.stream().map(entry -> CheckedList.fields(entry).toString()).collect(joining("\n"));
      client.json(client.request(path).POST(BodyPublishers.ofString(lines)).build());
      progress.accept(batch.size());
    }
  }

  private static ProgressBar bar(int feeds) {
    return ProgressBar.builder()
        .setTaskName("Importing")
        .setInitialMax(feeds)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(250)
        .setConsumer(new ConsoleProgressBarConsumer(System.err, BAR_WIDTH))
        .build();
  }
}
