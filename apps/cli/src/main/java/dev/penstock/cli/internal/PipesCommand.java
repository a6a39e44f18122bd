package dev.penstock.cli.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Json;
import dev.penstock.node.Subcommand;
import dev.penstock.node.Terminal;
import java.net.http.HttpRequest.BodyPublishers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code penstock pipes}. */
@Command(
    name = "pipes",
    description = {
      "Lists the pipes that make calls, pauses them, or changes their limits.",
      "A change applies to all nodes, and holds after restarts until you undo it."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock pipes",
      "  penstock pipes pause quote",
      "  penstock pipes resume quote",
      "  penstock pipes limit shop.quote --rate 20 --concurrency 8",
      "  penstock pipes reset shop.quote"
    })
public final class PipesCommand implements Subcommand, Runnable {
  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description =
          "list (the default), pause, resume, limit, or reset, which goes back to the limits of the pipe's policy.")
  private String action = "list";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PIPE",
      description = "The pipe to change, as PIPE or PIPELINE.PIPE.")
  private @Nullable String pipe;

  @Option(
      names = "--rate",
      paramLabel = "N|none",
      description = "For limit: the most calls a second over all nodes, or none for no limit.")
  private @Nullable String rate;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "For limit: the most calls at once on each node.")
  private @Nullable Integer concurrency;

  @Override
  public void run() {
    if (!action.equals("limit") && (rate != null || concurrency != null)) {
      throw usageError("--rate and --concurrency go only with 'penstock pipes limit PIPE'");
    }
    switch (action) {
      case "list" -> list();
      case "pause", "resume" -> print(sendWithoutBody("POST", path() + "/" + action));
      case "limit" -> print(options.client().send("PATCH", path(), limits()));
      case "reset" -> print(sendWithoutBody("DELETE", path() + "/limits"));
      default ->
          throw usageError(
              "The action is list, pause, resume, limit or reset, not '" + action + "'");
    }
  }

  private void list() {
    if (pipe != null) {
      throw usageError("The action list shows every pipe, and takes no name");
    }
    new ListPrinter(spec, options)
        .print(
            "/api/pipes",
            CallPipe.HEADER,
            item -> new CallPipe(item).row(),
            "This node's pipelines have no io or compute pipes.");
  }

  private String path() {
    if (pipe == null || pipe.isBlank()) {
      throw usageError("Say which pipe to " + action + "; 'penstock pipes' lists them");
    }
    return "/api/pipes/" + ApiClient.encode(pipe);
  }

  private ObjectNode limits() {
    ObjectNode limits = Json.mapper().createObjectNode();
    if ("none".equals(rate)) {
      limits.putNull("ratePerSecond");
    } else if (rate != null) {
      Double calls = rate.matches("[\\d.]+") ? Doubles.tryParse(rate) : null;
      if (calls == null || calls <= 0) {
        throw usageError("--rate is a number above zero or none, not '" + rate + "'");
      }
      limits.put("ratePerSecond", calls);
    }
    if (concurrency != null) {
      if (concurrency < 1) {
        throw usageError("--concurrency is 1 or more, not " + concurrency);
      }
      limits.put("concurrency", concurrency);
    }
    if (limits.isEmpty()) {
      throw usageError("Give --rate, --concurrency or both");
    }
    return limits;
  }

  private JsonNode sendWithoutBody(String method, String path) {
    ApiClient client = options.client();
    return client.json(client.request(path).method(method, BodyPublishers.noBody()).build());
  }

  private void print(JsonNode changed) {
    String text = options.json() ? Json.write(changed) : new CallPipe(changed).sentence();
    spec.commandLine().getOut().println(Terminal.line(text));
  }

  private ParameterException usageError(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
