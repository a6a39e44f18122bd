package dev.penstock.cli.internal;

import static dev.penstock.node.ApiClient.encode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Json;
import dev.penstock.node.Subcommand;
import dev.penstock.node.Terminal;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code penstock stores}. */
@Command(
    name = "stores",
    description = "Lists the stores, a store's entries, or one key's whole value.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock stores",
      "  penstock stores orders.totals --prefix eu- --json",
      "  penstock stores orders.totals eu-7"
    })
public final class StoresCommand implements Subcommand, Runnable {
  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Parameters(index = "0", arity = "0..1", paramLabel = "STORE", description = "A store's name.")
  private @Nullable String store;

  @Parameters(index = "1", arity = "0..1", paramLabel = "KEY", description = "One of its keys.")
  private @Nullable String key;

  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description = "Lists only keys with this prefix.")
  private String prefix = "";

  @Override
  public void run() {
    ListPrinter list = new ListPrinter(spec, options);
    if (store == null) {
      list.print(
          "/api/stores",
          List.of("STORE", "SET", "KIND"),
          List.of("name", "set", "kind"),
          "This node's pipelines have no stores.");
    } else if (key == null) {
      list.print(
          "/api/stores/" + encode(store) + "?prefix=" + encode(prefix),
          List.of("KEY", "MAP KEY", "VALUE"),
          List.of("key", "mapKey", "value"),
          prefix.isEmpty() ? store + " is empty." : "No key starts with " + prefix + ".");
    } else {
      String path = "/api/stores/" + encode(store) + "/" + encode(key);
      options.client().forEach(path, this::printWhole);
    }
  }

  private void printWhole(JsonNode entry) {
    PrintWriter out = spec.commandLine().getOut();
    if (options.json()) {
      out.println(Terminal.line(Json.write(entry)));
      return;
    }
    String label = entry.has("mapKey") ? Terminal.line(entry.get("mapKey").asText()) + ": " : "";
    (label + entry.path("value").toPrettyString())
        .lines()
        .map(Terminal::line)
        .forEach(out::println);
  }
}
