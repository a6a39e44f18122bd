package dev.penstock.node.internal.hosting;

import dev.penstock.node.Setting;
import dev.penstock.node.internal.settings.Given;
import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.node.internal.settings.SettingFlags;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What is known before a command line is parsed: the applications, which decide its flags. */
public record Invocation(Catalog catalog, Map<String, String> variables) {
  private static final Set<String> TAKE_JARS = Set.of("run", "kafka");

  /** Loads the applications, looking ahead in the arguments for {@code --app-jar}. */
  public static Invocation of(String[] arguments, Map<String, String> variables) {
    Given early =
        arguments.length > 0 && TAKE_JARS.contains(arguments[0])
            ? Given.of(
                SettingFlags.peek(arguments, List.of(NodeSettings.CONFIG, NodeSettings.APP_JAR)),
                variables)
            : Given.of(Map.of(), Map.of());
    return new Invocation(Catalog.load(early, List.of()), variables);
  }

  /** Returns a picocli command that has a flag for each of {@code settings} beside its own. */
  public static CommandLine withFlags(Object command, List<Setting<?>> settings) {
    CommandSpec spec = CommandSpec.forAnnotatedObject(command);
    SettingFlags.addTo(spec, settings);
    spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
    return new CommandLine(spec);
  }

  /** Returns the flags that a command was given, by setting name. */
  public Map<String, String> flags(CommandSpec command) {
    return SettingFlags.read(command.commandLine().getParseResult(), catalog.settings());
  }

  /** Returns what a command's flags, the variables and the config file ask for. */
  public Choice choice(CommandSpec command) {
    return catalog.choose(Given.of(flags(command), variables));
  }
}
