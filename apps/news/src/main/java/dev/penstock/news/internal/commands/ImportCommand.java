package dev.penstock.news.internal.commands;

import dev.penstock.news.internal.api.CheckedList;
import dev.penstock.news.internal.api.ImportSummary;
import dev.penstock.news.internal.lists.BadEntry;
import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Failure;
import dev.penstock.node.Json;
import dev.penstock.node.Terminal;
import java.io.PrintWriter;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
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
  private static final int BATCH = 5_000;
  private static final int BATCH_CHARS = 4 << 20;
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

  @Override
  public void run() {
    CheckedList list = CheckedList.read(file);
    report("Skipped line", list.skipped());
    report("Line", list.warnings());
    ImportSummary summary;
    if (list.entries().size() > BATCH) {
      try (ProgressBar bar = bar(list.entries().size())) {
        summary = send(list, bar::stepBy);
      }
    } else {
      summary = send(list, sent -> {});
    }
    report("Line", summary.warnings().stream().skip(list.warnings().size()).toList());
    PrintWriter out = spec.commandLine().getOut();
    (options.json() ? List.of(Json.write(summary)) : lines(summary))
        .forEach(line -> out.println(Terminal.line(line)));
  }

  private void report(String start, List<BadEntry> entries) {
    for (BadEntry entry : entries) {
      String line = "%s %d of %s: %s".formatted(start, entry.line(), file, entry.problem());
      spec.commandLine().getErr().println(Terminal.line(line));
    }
  }

  private ImportSummary send(CheckedList list, IntConsumer progress) {
    ApiClient client = options.client();
    String path = "/api/opml" + (backfill == null ? "" : "?backfill=" + backfill);
    ImportSummary summary = ImportSummary.before(list);
    Iterator<CheckedList.Entry> entries = list.entries().iterator();
    while (entries.hasNext()) {
      StringBuilder lines = new StringBuilder();
      List<CheckedList.Entry> batch = new ArrayList<>();
      while (entries.hasNext() && batch.size() < BATCH && lines.length() < BATCH_CHARS) {
        CheckedList.Entry entry = entries.next();
        batch.add(entry);
        lines.append(entry.json()).append('\n');
      }
      int count = batch.size();
      try {
        HttpRequest request =
            client.request(path).POST(BodyPublishers.ofString(lines.toString())).build();
        summary = summary.plus(ImportSummary.read(client.json(request), batch));
      } catch (Failure e) {
        if (count == list.entries().size()) {
          throw e;
        }
        throw new Failure(
            "The import stopped after %d of %d feeds; run it again for the rest. The next %d got this answer: %s"
                .formatted(summary.feeds(), list.entries().size(), count, e.getMessage()),
            e);
      }
      progress.accept(count);
    }
    return summary;
  }

  private static List<String> lines(ImportSummary summary) {
    List<String> lines = new ArrayList<>();
    for (ImportSummary.ChangedFeed feed : summary.changes()) {
      String changes = FeedLines.changes(Json.mapper().valueToTree(feed.changes()));
      lines.add("Changed " + feed.url() + ": " + changes);
    }
    int known = summary.feeds() - summary.added();
    lines.add(
        "Imported %d feed%s%s.%s"
            .formatted(
                summary.feeds(),
                summary.feeds() == 1 ? "" : "s",
                summary.skipped().isEmpty() ? "" : " and skipped " + summary.skipped().size(),
                known == 0
                    ? ""
                    : " Already there: %d, of which %d changed."
                        .formatted(known, summary.changed())));
    return lines;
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
