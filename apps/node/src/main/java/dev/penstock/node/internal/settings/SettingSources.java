package dev.penstock.node.internal.settings;

import dev.penstock.node.Failure;
import dev.penstock.node.Setting;
import dev.penstock.node.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The places where a user can give a setting, each holding the text that was given there.
 *
 * @param flags the command line's flags, by setting name
 * @param variables the environment
 * @param file the config file's entries
 * @param defaults values that replace the settings' own defaults, by setting name
 */
public record SettingSources(
    Map<String, String> flags,
    Map<String, String> variables,
    Map<String, String> file,
    Map<String, String> defaults)
    implements Settings {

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

  /** Says whether the user gave {@code setting} a value. An empty value does not count. */
  public boolean has(Setting<?> setting) {
    return isSet(flags, setting.name())
        || isSet(variables, setting.variable())
        || isSet(file, setting.name());
  }

  /** Refuses unknown names and values that do not parse, and then returns the settings. */
  public Settings checkedAgainst(List<Setting<?>> declared) {
    for (String name : flags.keySet()) {
      if (declared.stream().noneMatch(setting -> setting.name().equals(name))) {
        throw new UsageFailure("There is no setting named " + name + ".");
      }
    }
    for (String key : file.keySet()) {
      if (declared.stream().noneMatch(s -> s.name().equals(key) || isOverride(key, s))) {
        throw new UsageFailure(
            "The config file has the unknown key '%s'. Keys are the flags of 'penstock run --help', without the dashes."
                .formatted(key));
      }
    }
    for (Setting<?> setting : declared) {
      get(setting);
      overrides(setting);
    }
    return this;
  }

  /** Parses the value from the flags, or else the variables, the config file or the default. */
  @Override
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

  @Override
  public <T> Map<String, T> overrides(Setting<T> setting) {
    Map<String, T> overrides = new TreeMap<>();
    for (String key : file.keySet()) {
      if (isOverride(key, setting)) {
        overrides.put(key.substring(setting.name().length() + 1), fromFile(setting, key));
      }
    }
    return overrides;
  }

  /** Leaves out the values, because they include tokens and passwords. */
  @Override
  public String toString() {
    return "settings";
  }

  private static boolean isOverride(String key, Setting<?> setting) {
    return setting.allowsOverrides() && key.startsWith(setting.name() + ".");
  }

  private <T> T fromFile(Setting<T> setting, String key) {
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
