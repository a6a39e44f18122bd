package dev.penstock.cli;

import static java.util.Objects.requireNonNull;
import static org.apache.avro.SchemaCompatibility.checkReaderWriterCompatibility;
import static org.apache.avro.SchemaNormalization.toParsingForm;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds today's Avro schemas to those of format 1. */
class FormatSchemasTest {
  private static Map<String, Schema> released;
  private static Map<String, Schema> today;

  @BeforeAll
  static void readTheSchemas() throws IOException {
    released = BundledSchemas.frozenIn(FormatIT.FROZEN);
    today = BundledSchemas.byName();
  }

  /** The parsing form, which decides the fingerprint, includes every record that is nested. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "news.NewsItem",
        "relay.ChannelPayload",
        "relay.ChannelStamp",
        "relay.LaneHead",
        "relay.RepeatedPublish",
        "pipe.FailedStep",
        "reports.ReportResults"
      })
  void aSchemaOfAPublicTopicIsFrozen(String record) {
    String name = "dev.penstock.schemas." + record;

    assertThat(toParsingForm(requireNonNull(today.get(name), name)))
        .as("Consumers know %s by one fingerprint. Put new facts in a header or a new topic", name)
        .isEqualTo(toParsingForm(requireNonNull(released.get(name), name)));
  }

  @Test
  void everySchemaReadsWhatFormat1Wrote() {
    assertThat(today).containsKeys(released.keySet().toArray(String[]::new));
    assertThat(released)
        .allSatisfy(
            (name, writer) ->
                assertThat(
                        checkReaderWriterCompatibility(today.get(name), writer)
                            .getResult()
                            .getIncompatibilities())
                    .as("%s must read its stored records. A new field needs a default", name)
                    .isEmpty());
  }
}
