package dev.penstock.node.internal.settings;

import dev.penstock.node.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Turns settings into command-line flags, and reads their values back. */
public final class SettingFlags {
  private SettingFlags() {}

  /**
   * Returns a picocli command that has a flag for each of {@code settings}, beside its own options.
   */
  public static CommandLine addTo(Object command, List<Setting<?>> settings) {
    CommandSpec spec = CommandSpec.forAnnotatedObject(command);
    settings.forEach(setting -> spec.addOption(flag(setting)));
    spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
    return new CommandLine(spec);
  }

  /** Returns the text of the flags that were given, by setting name. */
  public static Map<String, String> read(ParseResult parsed, List<Setting<?>> settings) {
    Map<String, String> flags = new HashMap<>();
    for (Setting<?> setting : settings) {
      OptionSpec option = parsed.matchedOption("--" + setting.name());
      if (option != null) {
        Object value = option.getValue();
        flags.put(
            setting.name(),
            value instanceof String[] repeated ? String.join(",", repeated) : value.toString());
      }
    }
    return flags;
  }

  /** Picks some flags out of a command line whose other flags are not known yet. */
  public static Map<String, String> peek(String[] arguments, List<Setting<?>> settings) {
    CommandSpec command = CommandSpec.create();
    settings.forEach(setting -> command.addOption(flag(setting)));
    command.parser().unmatchedArgumentsAllowed(true).collectErrors(true).expandAtFiles(false);
    return read(new CommandLine(command).parseArgs(arguments), settings);
  }

  private static OptionSpec flag(Setting<?> setting) {
    String byDefault = setting.defaultText();
    String help = setting.description() + (byDefault.isEmpty() ? "" : " Default: " + byDefault);
    OptionSpec.Builder flag =
        OptionSpec.builder("--" + setting.name()).description(help.replace("%", "%%"));
    return switch (setting.form()) {
      case SINGLE -> flag.paramLabel(setting.label()).type(String.class).build();
      case LIST -> flag.paramLabel(setting.label()).type(String[].class).build();
      case SWITCH ->
          flag.type(Boolean.class)
              .converters(setting::parse)
              .negatable(true)
              .fallbackValue("true")
              .build();
    };
  }
}
