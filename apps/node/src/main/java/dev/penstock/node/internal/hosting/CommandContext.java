package dev.penstock.node.internal.hosting;

import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.node.internal.settings.SettingFlags;
import dev.penstock.node.internal.settings.SettingSources;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The installed applications and the environment variables, which the node's commands share. The
 * applications are loaded before the command line is parsed, because their settings are flags.
 */
public record CommandContext(InstalledApplications applications, Map<String, String> variables) {
  private static final Set<String> COMMANDS_WITH_APP_JAR = Set.of("run", "kafka");

  /** Loads the applications, looking ahead in the arguments for {@code --app-jar}. */
  public static CommandContext of(String[] arguments, Map<String, String> variables) {
    SettingSources early =
        arguments.length > 0 && COMMANDS_WITH_APP_JAR.contains(arguments[0])
            ? SettingSources.of(
                SettingFlags.peek(arguments, List.of(NodeSettings.CONFIG, NodeSettings.APP_JAR)),
                variables)
            : SettingSources.of(Map.of(), Map.of());
    return new CommandContext(new InstalledApplications(early, List.of()), variables);
  }

  /** Returns the flags that a command was given, by setting name. */
  public Map<String, String> flags(CommandSpec command) {
    return SettingFlags.read(command.commandLine().getParseResult(), applications.settings());
  }

  /** Returns the configuration that a command's flags, the variables and the config file give. */
  public NodeConfig nodeConfig(CommandSpec command) {
    return applications.configure(SettingSources.of(flags(command), variables));
  }
}
