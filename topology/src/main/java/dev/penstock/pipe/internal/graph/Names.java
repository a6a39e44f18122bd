package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.PipelineException;
import java.time.Duration;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The rules for names, and the Kafka names made from them. These are a stored format. */
public final class Names {
  /** The one Streams store of a set, which holds all its named stores. */
  public static final String STATE = "state";

  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,49}");
  private static final Pattern NAMESPACE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,49}");

  private Names() {}

  public static String check(String what, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new PipelineException(
          "The %s name '%s' must be 1 to 50 lower-case letters, digits and hyphens"
              .formatted(what, name));
    }
    return name;
  }

  public static String checkNamespace(String namespace) {
    if (!NAMESPACE.matcher(namespace).matches()) {
      throw new PipelineException(
          "The namespace '%s' must be 1 to 50 letters, digits, hyphens and underscores, with no dots"
              .formatted(namespace));
    }
    return namespace;
  }

  public static <V> Serde<V> needSerde(String name, @Nullable Serde<V> serde) {
    if (serde == null) {
      throw new PipelineException("The serde of '" + name + "' is missing");
    }
    return serde;
  }

  /**
   * Returns a time for which something is kept, once it is sure that adding it to a date is safe.
   */
  public static Duration checkRetention(String what, Duration retention) {
    if (retention.compareTo(Duration.ofMillis(1)) < 0 || retention.toDays() > 36_500) {
      throw new PipelineException(
          "The expiry of %s must be between a millisecond and a hundred years, not %s"
              .formatted(what, retention));
    }
    return retention;
  }

  public static String application(String namespace, String pipeline, String set) {
    return namespace + "." + pipeline + "." + set;
  }

  public static String input(String namespace, String pipeline, String set) {
    return application(namespace, pipeline, set) + ".in";
  }

  public static String control(String namespace, String pipeline, String set) {
    return application(namespace, pipeline, set) + ".control";
  }

  public static String changelog(String namespace, String pipeline, String set) {
    return application(namespace, pipeline, set) + "-" + STATE + "-changelog";
  }

  public static String outlet(String namespace, String pipeline, String outlet) {
    return application(namespace, pipeline, outlet) + ".out";
  }

  public static String deadLetters(String namespace) {
    return namespace + ".dead-letters";
  }

  public static String registry(String namespace) {
    return namespace + ".registry";
  }

  public static String manifest(String namespace) {
    return namespace + ".manifest";
  }
}
