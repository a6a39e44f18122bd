package dev.penstock.news.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Failure;
import dev.penstock.node.Terminal;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "export",
    description = "Prints the feeds as OPML; with --json, as JSON Lines with their settings.")
final class ExportCommand implements Runnable {
  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    ApiClient client = options.client();
    if (options.json()) {
      client.forEach("/api/feeds?limit=1000", feed -> out.println(Terminal.line(feed.toString())));
      return;
    }
    try (Reader opml =
        new InputStreamReader(client.open(client.request("/api/opml").build()), UTF_8)) {
      opml.transferTo(out);
      out.flush();
    } catch (IOException e) {
      throw new Failure("The export broke off, so it is not complete. Try it again.", e);
    }
  }
}
