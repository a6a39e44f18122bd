package dev.penstock.node.internal.settings;

import dev.penstock.node.Setting;
import dev.penstock.node.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Settings whose every value parses, and among which there is no unknown name. */
public final class CheckedSettings implements Settings {
  private final SettingSources given;

  /** Checks what was given against the settings that exist. */
  public CheckedSettings(SettingSources given, List<Setting<?>> declared) {
    this.given = given;
    for (String name : given.flags().keySet()) {
      if (declared.stream().noneMatch(setting -> setting.name().equals(name))) {
        throw new UsageFailure("There is no setting named " + name + ".");
      }
    }
    for (String key : given.file().keySet()) {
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
  }

  @Override
  public <T> T get(Setting<T> setting) {
    return given.get(setting);
  }

  @Override
  public <T> Map<String, T> overrides(Setting<T> setting) {
    Map<String, T> overrides = new TreeMap<>();
    for (String key : given.file().keySet()) {
      if (isOverride(key, setting)) {
        overrides.put(key.substring(setting.name().length() + 1), given.fromFile(setting, key));
      }
    }
    return overrides;
  }

  private static boolean isOverride(String key, Setting<?> setting) {
    return setting.allowsOverrides() && key.startsWith(setting.name() + ".");
  }
}
