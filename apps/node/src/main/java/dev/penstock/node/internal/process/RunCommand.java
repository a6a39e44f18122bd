package dev.penstock.node.internal.process;

import dev.penstock.node.internal.hosting.CommandContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description = {
      "Runs the service until Ctrl-C. The same command resumes it.",
      "Each flag is also a variable (--http-port is PENSTOCK_HTTP_PORT) and a key of the --config"
          + " file.%n"
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock run feeds.opml",
      "  penstock run --bootstrap-servers kafka:9092 --kafka-config client.properties",
      "  penstock run --bootstrap-servers kafka:9092 --sets none",
      "  penstock run --app-jar orders.jar"
    })
final class RunCommand implements Runnable {
  private final CommandContext context;

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "Feeds to add: OPML files or lists of URLs.")
  private List<Path> files = new ArrayList<>();

  RunCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public void run() {
    ForegroundNode.run(context.nodeConfig(spec), files, node -> {}, spec.commandLine().getOut());
  }
}
