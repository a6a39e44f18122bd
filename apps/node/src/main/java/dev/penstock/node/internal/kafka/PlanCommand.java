package dev.penstock.node.internal.kafka;

import dev.penstock.node.Json;
import dev.penstock.node.internal.hosting.Invocation;
import dev.penstock.node.internal.hosting.NodeSetup;
import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.pipe.KafkaPlan;
import dev.penstock.pipe.Pipeline;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "plan",
    description = {
      "Prints the topics and ACLs that a namespace needs, as a script of Kafka's own tools.",
      "It contacts nothing. Give it the settings that you will give to 'run'.%n"
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock kafka plan --namespace news --partitions 12 --principal User:news > plan.sh",
      "  penstock kafka plan --config penstock.properties --json"
    })
final class PlanCommand implements Runnable {
  private static final int USUAL_REPLICATION = 3;

  private final Invocation invocation;

  @Spec private CommandSpec spec;

  @Option(
      names = "--principal",
      paramLabel = "USER",
      defaultValue = "User:penstock",
      description = "Whom the ACLs name. Default: ${DEFAULT-VALUE}")
  private String principal;

  @Option(names = "--json", description = "Prints the plan as JSON.")
  private boolean json;

  PlanCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    Needs needs = needs();
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(Json.write(needs));
    } else {
      needs.script().forEach(out::println);
    }
  }

  private Needs needs() {
    try (NodeSetup setup = new NodeSetup(invocation.choice(spec))) {
      List<Pipeline> pipelines = setup.buildPipelines();
      return Needs.of(
          setup.namespace(),
          principal.contains(":") ? principal : "User:" + principal,
          setup.settings().get(NodeSettings.REPLICATION).orElse(USUAL_REPLICATION),
          KafkaPlan.of(setup.hostOptions(Map.of(), pipelines), pipelines));
    }
  }
}
