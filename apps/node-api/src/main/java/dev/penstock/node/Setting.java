package dev.penstock.node;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * One setting of a node. A user can give the setting {@code min-interval} as the flag {@code
 * --min-interval}, the variable {@code PENSTOCK_MIN_INTERVAL} or the key {@code min-interval} of
 * the config file. A flag wins over a variable, and a variable wins over the file.
 *
 * <pre>{@code
 * static final Setting<Duration> TIMEOUT = Setting.duration("price-timeout", "5s", "How long a price may take.");
 *
 * public List<Setting<?>> settings() {
 *   return List.of(TIMEOUT);
 * }
 * }</pre>
 *
 * <p>A parser refuses a value by throwing an {@code IllegalArgumentException}. Every value is
 * parsed before the node starts.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
  /** How a setting is written on the command line. */
  public enum Form {
    /** {@code --name VALUE}. */
    SINGLE,
    /** {@code --name} or {@code --no-name}. */
    SWITCH,
    /** {@code --name A,B}, which may repeat. */
    LIST
  }

  private final String name;
  private final Form form;
  private final String label;
  private final String defaultText;
  private final Function<String, T> parser;
  private final String description;
  private final boolean allowsOverrides;

  private Setting(
      String name,
      Form form,
      String label,
      String defaultText,
      Function<String, T> parser,
      String description,
      boolean allowsOverrides) {
    if (!name.matches("[a-z][a-z0-9-]*")) {
      throw new IllegalArgumentException("A setting's name is like min-interval, not " + name);
    }
    this.name = name;
    this.form = form;
    this.label = label;
    this.defaultText = defaultText;
    this.parser = parser;
    this.description = description;
    this.allowsOverrides = allowsOverrides;
  }

  /**
   * Declares a setting with a default.
   *
   * @param label what stands for the value in help, such as {@code DIR}
   */
  public static <T> Setting<T> of(
      String name, String label, String byDefault, Function<String, T> parser, String description) {
    return new Setting<>(name, Form.SINGLE, label, byDefault, parser, description, false);
  }

  /** Declares a setting that is empty unless given. */
  public static <T> Setting<Optional<T>> optional(
      String name, String label, Function<String, T> parser, String description) {
    return of(
        name,
        label,
        "",
        text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)),
        description);
  }

  /**
   * Declares a comma-separated list. Its flag may be repeated. The user's values replace the
   * default, and are not added to it.
   */
  public static <T> Setting<List<T>> list(
      String name, String label, String byDefault, Function<String, T> parser, String description) {
    Splitter commas = Splitter.on(',').trimResults().omitEmptyStrings();
    return new Setting<>(
        name,
        Form.LIST,
        label,
        byDefault,
        text -> commas.splitToStream(text).map(parser).toList(),
        description,
        false);
  }

  /** Declares a switch that is off unless given. */
  public static Setting<Boolean> off(String name, String description) {
    return new Setting<>(name, Form.SWITCH, "", "off", Setting::onOrOff, description, false);
  }

  /** Declares a switch that {@code --no-name} turns off. */
  public static Setting<Boolean> on(String name, String description) {
    return new Setting<>(name, Form.SWITCH, "", "on", Setting::onOrOff, description, false);
  }

  /** Declares a whole number from {@code min} to {@code max}. */
  public static Setting<Integer> number(
      String name, int byDefault, int min, int max, String description) {
    return of(name, "N", String.valueOf(byDefault), between(min, max), description);
  }

  /** Declares a port to listen on. The value 0 means any free port. */
  public static Setting<Integer> port(String name, int byDefault, String description) {
    return of(name, "PORT", String.valueOf(byDefault), between(0, 65_535), description);
  }

  /** Declares a duration such as {@code 30s}. */
  public static Setting<Duration> duration(String name, String byDefault, String description) {
    return of(name, "TIME", byDefault, Durations::parse, description);
  }

  /** Returns a parser of whole numbers from {@code min} to {@code max}. */
  public static Function<String, Integer> between(int min, int max) {
    return text -> {
      Integer number = Ints.tryParse(text);
      if (number == null || number < min || number > max) {
        throw new IllegalArgumentException(
            "'%s' is not a whole number from %d to %d".formatted(text, min, max));
      }
      return number;
    };
  }

  /**
   * Returns a copy of this setting that the config file may override by name, with keys such as
   * {@code domain-delay.example.com}. Read those values with {@link Settings#overrides}.
   */
  public Setting<T> withOverrides() {
    return new Setting<>(name, form, label, defaultText, parser, description, true);
  }

  public String name() {
    return name;
  }

  /** Returns the name of its environment variable. */
  public String variable() {
    return "PENSTOCK_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  public Form form() {
    return form;
  }

  public String label() {
    return label;
  }

  /** Returns its default as a user would write it, or an empty string if there is none. */
  public String defaultText() {
    return defaultText;
  }

  public String description() {
    return description;
  }

  public boolean allowsOverrides() {
    return allowsOverrides;
  }

  /** Reads a value, or throws an {@code IllegalArgumentException} that says what is wrong. */
  public T parse(String text) {
    return parser.apply(text.strip());
  }

  private static boolean onOrOff(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "on", "true", "yes", "1" -> true;
      case "off", "false", "no", "0" -> false;
      default -> throw new IllegalArgumentException("'" + text + "' is neither on nor off");
    };
  }
}
