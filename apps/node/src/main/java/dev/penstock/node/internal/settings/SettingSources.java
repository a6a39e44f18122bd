package dev.penstock.node.internal.settings;

import dev.penstock.node.Failure;
import dev.penstock.node.Setting;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What the user said about the settings, as text that has not been checked.
 *
 * @param flags by setting name
 * @param variables the environment
 * @param file the config file's entries
 * @param defaults by setting name; they replace the settings' own
 */
public record SettingSources(
    Map<String, String> flags,
    Map<String, String> variables,
    Map<String, String> file,
    Map<String, String> defaults) {

  /** Gathers flags and variables, and reads the config file if either names one. */
  public static SettingSources of(Map<String, String> flags, Map<String, String> variables) {
    Optional<Path> config =
        new SettingSources(flags, variables, Map.of(), Map.of()).get(NodeSettings.CONFIG);
    Map<String, String> file =
        config.map(path -> PropertiesFile.read(path, NodeSettings.CONFIG)).orElse(Map.of());
    return new SettingSources(flags, variables, file, Map.of());
  }

  public SettingSources withDefaults(Map<String, String> replacements) {
    return new SettingSources(flags, variables, file, replacements);
  }

  /** Says whether the user gave {@code setting} a value. An empty one counts as none. */
  public boolean has(Setting<?> setting) {
    return isSet(flags, setting.name())
        || isSet(variables, setting.variable())
        || isSet(file, setting.name());
  }

  /** Parses the value that wins. */
  public <T> T get(Setting<T> setting) {
    String name = setting.name();
    if (isSet(flags, name)) {
      return parse(setting, flags.getOrDefault(name, ""), "--" + name);
    }
    if (isSet(variables, setting.variable())) {
      return parse(setting, variables.getOrDefault(setting.variable(), ""), setting.variable());
    }
    if (isSet(file, name)) {
      return fromFile(setting, name);
    }
    return setting.parse(defaults.getOrDefault(name, setting.defaultText()));
  }

  <T> T fromFile(Setting<T> setting, String key) {
    return parse(setting, file.getOrDefault(key, ""), key + " in the config file");
  }

  private static boolean isSet(Map<String, String> source, String key) {
    return !source.getOrDefault(key, "").isBlank();
  }

  private static <T> T parse(Setting<T> setting, String text, String source) {
    try {
      return setting.parse(text);
    } catch (IllegalArgumentException | Failure e) {
      throw new UsageFailure("Wrong value for " + source + ": " + e.getMessage() + ".");
    }
  }
}
