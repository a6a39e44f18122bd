package dev.penstock.cli.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.Locale;
import java.util.Set;

/** Gathers the fields of real JSON values, as paths such as {@code $.items[].id}. */
final class JsonFields {
  /** The fields whose contents are not promised: stored values, and the settings of a topic. */
  private static final Set<String> OPAQUE = Set.of("value", "payload", "settings");

  private final Contract contract = new Contract();

  Contract contract() {
    return contract;
  }

  /** Adds each field of {@code value}, with its type unless it is null. */
  JsonNode add(String subject, JsonNode value) {
    add(subject, "$", value, /* typed= */ true);
    return value;
  }

  /** Adds only the names, for a value in which chance decides what is null. */
  void addNames(String subject, JsonNode value) {
    add(subject, "$", value, /* typed= */ false);
  }

  /** Adds a fact that is not a field of the value, such as a field that was accepted. */
  void note(String subject, String fact) {
    contract.state(subject, fact);
  }

  private void add(String subject, String path, JsonNode value, boolean typed) {
    String type = value.getNodeType().name().toLowerCase(Locale.ROOT);
    contract.state(subject, typed && !value.isNull() ? path + ": " + type : path);
    contract.imply(subject, path);
    if (value.isArray()) {
      value.forEach(element -> add(subject, path + "[]", element, typed));
    }
    value.forEachEntry(
        (name, field) ->
            add(
                subject,
                path + "." + name,
                OPAQUE.contains(name) ? NullNode.instance : field,
                typed));
  }
}
