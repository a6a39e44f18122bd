package dev.penstock.node.internal.process;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.penstock.node.Application;
import dev.penstock.node.Setting;
import dev.penstock.node.internal.hosting.Choice;
import dev.penstock.node.internal.hosting.Invocation;
import dev.penstock.node.internal.hosting.RunningNode;
import dev.penstock.node.internal.settings.Given;
import dev.penstock.node.internal.settings.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = {
      "Runs the service on a throwaway folder, with local publishers that keep posting.",
      "It needs no network, and also hosts the factorial example.%n"
    },
    footerHeading = "%nExamples:%n",
    footer = {"  penstock demo", "  penstock demo --http-port 8080 --resp-port 0 --kafka-port 0"})
final class DemoCommand implements Callable<Integer> {
  private static final Set<String> SHOWN = Set.of("news", "relay", "factorial");

  /** A demonstration must not touch real data, whatever the environment says. */
  private static final List<Setting<?>> WITHHELD =
      List.of(
          NodeSettings.CONFIG,
          NodeSettings.DATA,
          NodeSettings.APP_JAR,
          NodeSettings.BOOTSTRAP_SERVERS,
          NodeSettings.KAFKA_CONFIG,
          NodeSettings.EMBEDDED_BROKER);

  private final Invocation invocation;

  @Spec private CommandSpec spec;

  private DemoCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  static CommandLine create(Invocation invocation) {
    List<Setting<?>> offered = new ArrayList<>(invocation.catalog().settings());
    offered.removeAll(WITHHELD);
    return Invocation.withFlags(new DemoCommand(invocation), offered);
  }

  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("penstock-demo");
    try {
      Foreground.run(choice(folder), List.of(), RunningNode::demo, spec.commandLine().getOut());
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return ExitCode.OK;
  }

  private Choice choice(Path folder) {
    List<Application> shown =
        invocation.catalog().installed().stream().filter(a -> SHOWN.contains(a.name())).toList();
    Map<String, String> defaults = new HashMap<>();
    defaults.put(NodeSettings.DATA.name(), folder.toString());
    defaults.put(NodeSettings.FSYNC.name(), "off");
    defaults.put(
        NodeSettings.APPS.name(), shown.stream().map(Application::name).collect(joining(",")));
    shown.forEach(application -> defaults.putAll(application.demoSettings()));
    Map<String, String> variables = new HashMap<>(invocation.variables());
    WITHHELD.forEach(setting -> variables.remove(setting.variable()));
    return invocation
        .catalog()
        .choose(Given.of(invocation.flags(spec), variables).withDefaults(defaults));
  }
}
