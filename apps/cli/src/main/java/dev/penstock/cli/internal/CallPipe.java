package dev.penstock.cli.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** An item of {@code /api/pipes}, in the words that commands print. */
record CallPipe(JsonNode json) {
  static final List<String> HEADER =
      List.of("PIPE", "STATE", "MAX CALLS/S", "CONCURRENCY", "LIMITS FROM", "PENDING", "WAITING");

  String name() {
    return json.path("name").asText();
  }

  boolean paused() {
    return json.path("paused").asBoolean();
  }

  boolean overridden() {
    return json.path("overridden").asBoolean();
  }

  /** Returns the cells that go under {@link #HEADER}. */
  List<String> row() {
    return List.of(
        name(),
        paused() ? "paused" : "active",
        rate(),
        json.path("concurrency").asText(),
        overridden() ? "operator" : "policy",
        json.path("pending").asText(),
        json.path("waiting").asText(""));
  }

  String sentence() {
    return "%s is %s. %s %s and a concurrency of %s."
        .formatted(
            name(),
            paused() ? "paused" : "active",
            overridden() ? "With an operator's limits, it has" : "Its policy sets",
            json.hasNonNull("ratePerSecond") ? "a rate of " + rate() + "/s" : "no rate limit",
            json.path("concurrency").asText());
  }

  private String rate() {
    return json.hasNonNull("ratePerSecond")
        ? json.path("ratePerSecond").decimalValue().stripTrailingZeros().toPlainString()
        : "none";
  }
}
