package dev.penstock.node;

import java.util.Map;

/**
 * The values of a node's settings, all of which have been checked.
 *
 * <pre>{@code
 * Duration timeout = setup.settings().get(TIMEOUT);
 * }</pre>
 */
public interface Settings {
  /** Returns the value given for {@code setting}, or its default. */
  <T> T get(Setting<T> setting);

  /**
   * Returns the config file's overrides of a setting declared {@linkplain Setting#withOverrides
   * with overrides}. For example, the line {@code domain-delay.example.com=5s} gives the entry for
   * {@code example.com}.
   */
  <T> Map<String, T> overrides(Setting<T> setting);
}
