package dev.penstock.node.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.penstock.node.Failure;
import dev.penstock.node.Settings;
import dev.penstock.node.internal.cluster.KafkaConnection;
import dev.penstock.node.internal.folder.DataFolder;
import dev.penstock.node.internal.hosting.CommandContext;
import dev.penstock.node.internal.hosting.NodeConfig;
import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.node.internal.settings.SettingSources;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "reset",
    description = {
      "Deletes every topic and group of a namespace, once you have typed its name.",
      "Stop its nodes first. With no --bootstrap-servers, it opens the broker in --data.%n"
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock kafka reset --bootstrap-servers kafka:9092 --namespace staging --dry-run",
      "  penstock kafka reset --config penstock.properties --yes"
    })
final class ResetCommand implements Callable<Integer> {
  /**
   * How long to wait for the groups to empty. A stopped node stays in them until its session times
   * out.
   */
  private static final int MAX_WAIT_SECONDS = 20;

  private final CommandContext context;

  @Spec private CommandSpec spec;

  @Option(names = "--dry-run", description = "Only lists what would be deleted.")
  private boolean dryRun;

  @Option(names = "--yes", description = "Does not ask for confirmation.")
  private boolean confirmed;

  ResetCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws IOException {
    Map<String, String> flags = new HashMap<>(context.flags(spec));
    flags.put(NodeSettings.KAFKA_PORT.name(), "0");
    // A lone comma is an empty list. This command hosts nothing, so no application has to be
    // installed.
    flags.put(NodeSettings.APPS.name(), ",");
    NodeConfig config =
        context.applications().configure(SettingSources.of(flags, context.variables()));
    Settings settings = config.settings();
    Thread.currentThread().setContextClassLoader(config.loader());
    try (Closer folder = Closer.create();
        KafkaConnection cluster =
            KafkaConnection.open(settings, () -> brokerFolder(settings, folder), () -> {})) {
      reset(cluster.admin(), settings.get(NodeSettings.NAMESPACE));
    }
    return ExitCode.OK;
  }

  private void reset(Admin admin, String name) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    NamespaceContents found = NamespaceContents.find(admin, name);
    if (found.isEmpty()) {
      err.println("The namespace " + name + " has nothing in this cluster.");
      return;
    }
    found.topics().forEach(topic -> out.println("topic " + topic));
    found.groups().forEach(group -> out.println("group " + group));
    if (dryRun) {
      return;
    }
    if (!confirmed) {
      err.print("These will be deleted for good. Type the namespace's name to go on: ");
      err.flush();
      String typed = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
      if (typed == null || !typed.strip().equals(name)) {
        throw new Failure("Nothing was deleted. Type '" + name + "' to confirm, or give --yes.");
      }
    }
    awaitNoMembers(admin, name);
    found.delete(admin);
    err.printf("Deleted %d topics and %d groups.%n", found.topics().size(), found.groups().size());
  }

  private static void awaitNoMembers(Admin admin, String name) {
    for (int waited = 0; ; waited++) {
      NamespaceContents now = NamespaceContents.find(admin, name);
      if (now.activeGroups().isEmpty()) {
        return;
      }
      if (waited == MAX_WAIT_SECONDS) {
        throw new Failure(
            "Nothing was deleted: a node still runs %s. Stop every node of the namespace first."
                .formatted(now.activeGroups().get(0)));
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
    }
  }

  private static Path brokerFolder(Settings settings, Closer closer) {
    Path data = settings.get(NodeSettings.DATA);
    if (!DataFolder.hasBroker(data)) {
      throw new Failure(
          "There is no embedded broker in %s. Name a cluster with --bootstrap-servers, or a folder with --data."
              .formatted(data));
    }
    return closer.register(DataFolder.open(data)).broker();
  }
}
