package dev.penstock.cli.release;

import dev.penstock.node.Application;
import dev.penstock.node.Setting;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Ran;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Describes the config keys and environment variables that stand for flags. */
final class SettingSources {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:(\\w+)");

  private SettingSources() {}

  static Contract of(CommandSpec penstock, Path scratch) throws IOException {
    Contract contract = new Contract();
    List<String> flags =
        penstock.subcommands().get("run").getCommandSpec().options().stream()
            .filter(option -> !option.usageHelp())
            .flatMap(option -> Stream.of(option.names()))
            .map(flag -> flag.replaceFirst("^-+", ""))
            .toList();
    for (String key : acceptedKeys(flags, scratch)) {
      contract.state("--" + key, "config key " + key);
      contract.state("--" + key, "variable " + Setting.off(key, "").variable());
    }
    for (Application application : ServiceLoader.load(Application.class)) {
      application.settings().stream()
          .filter(Setting::allowsOverrides)
          .forEach(s -> contract.state("--" + s.name(), "config key " + s.name() + ".NAME"));
    }
    addVariablesOfDefaults(penstock, contract);
    addVariablesByEffect(contract);
    return contract;
  }

  /** Returns those of the keys that a config file may have. It asks about many at once. */
  static List<String> acceptedKeys(List<String> keys, Path scratch) throws IOException {
    Path config =
        Files.write(scratch.resolve("keys.properties"), keys.stream().map(k -> k + "=").toList());
    if (Ran.penstock("kafka", "plan", "--apps=factorial", "--config=" + config).status() == 0) {
      return keys;
    }
    List<String> accepted = new ArrayList<>();
    if (keys.size() > 1) {
      accepted.addAll(acceptedKeys(keys.subList(0, keys.size() / 2), scratch));
      accepted.addAll(acceptedKeys(keys.subList(keys.size() / 2, keys.size()), scratch));
    }
    return accepted;
  }

  /** Says whether a command that is run with this variable sends its value as a bearer token. */
  static boolean suppliesToken(String variable) throws IOException {
    try (FeedSite site = new FeedSite();
        ChildProcess status = start(Map.of(variable, "t"), "status", "--server=" + site.url(""))) {
      status.awaitExit();
      return site.authorizations().contains("Bearer t");
    }
  }

  private static void addVariablesOfDefaults(CommandSpec command, Contract contract) {
    for (OptionSpec option : command.options()) {
      option.command().interpolateVariables(false);
      VARIABLE
          .matcher(String.valueOf(option.defaultValue()))
          .results()
          .forEach(
              found ->
                  contract.state(
                      option.longestName(),
                      "variable " + found.group(1) + " of " + command.qualifiedName()));
    }
    command
        .subcommands()
        .values()
        .forEach(c -> addVariablesOfDefaults(c.getCommandSpec(), contract));
  }

  /** Only a process shows that a variable is read. One setting stands for all that a node has. */
  private static void addVariablesByEffect(Contract contract) throws IOException {
    try (ChildProcess token =
            start(Map.of("PENSTOCK_JWT_SECRET", "s".repeat(32)), "token", "--subscribe=a");
        ChildProcess plan = start(Map.of("PENSTOCK_PARTITIONS", "umpteen"), "kafka", "plan")) {
      for (String variable : List.of("PENSTOCK_TOKEN", "PENSTOCK_ADMIN_TOKEN")) {
        if (suppliesToken(variable)) {
          contract.state("--token", "variable " + variable + " of penstock status");
        }
      }
      if (token.awaitExit() == 0) {
        contract.state("--jwt-secret", "variable PENSTOCK_JWT_SECRET of penstock token");
      }
      if (plan.printsBeforeExit("umpteen")) {
        contract.state("--partitions", "variable PENSTOCK_PARTITIONS of penstock kafka plan");
      }
    }
  }

  private static ChildProcess start(Map<String, String> variables, String... arguments) {
    ProcessBuilder command = TestNodes.command(arguments);
    command.environment().keySet().removeIf(name -> name.startsWith("PENSTOCK_"));
    command.environment().putAll(variables);
    return ChildProcess.start(command);
  }
}
