package dev.penstock.cli.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Holds a node's routes, parameters, JSON and metrics to those of every release. A test that
 * already has a node with {@link NodeTour#settings} extends it, which saves starting another.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ReleasedNodeChecks {
  private Map<Part, Contract> thisBuild;

  protected abstract URI node();

  @BeforeAll
  protected void tour(@TempDir Path scratch) throws Exception {
    thisBuild = NodeTour.of(node(), scratch);
  }

  @ParameterizedTest
  @EnumSource(names = {"ROUTES", "PARAMETERS", "JSON", "METRICS"})
  protected void whatWasReleasedIsStillServed(Part part) throws IOException {
    part.check(thisBuild.get(part));
  }

  @Test
  protected void aLostRouteOrParameterAndANewDemandAreNamed() {
    ObjectNode document = document();
    document.withObject("/paths").remove("/api/opml");
    document.withObject("/components/parameters/Limit").put("name", "size");
    document.withObject("/components/parameters/After").put("required", true);

    assertThatThrownBy(() -> Part.ROUTES.check(new OpenApiDocument(document).describe()))
        .hasMessageContainingAll(
            "POST /api/opml is gone",
            "GET /api/channels has lost or changed: query parameter limit",
            "GET /api/channels now requires query parameter after");
  }

  @Test
  protected void aParameterThatIsDescribedButIgnoredIsNotCounted() {
    ObjectNode document = document();
    document.withObject("/components/parameters/Limit").put("name", "size");
    ParameterProbe probe = new ParameterProbe(node(), new OpenApiDocument(document));

    probe.tryAll(Request.to("GET /api/channels"));

    assertThat(probe.contract().text()).contains("after", "pattern").doesNotContain("size");
  }

  @Test
  protected void aRenamedOrRetypedFieldIsNamedButAnAdditionIsNot() {
    ObjectNode reply = (ObjectNode) Request.to("GET /api/node").send(node()).json();
    JsonNode namespace = reply.remove("namespace");
    reply.put("ready", "yes").set("prefix", namespace);
    JsonFields fields = new JsonFields();
    fields.add("The reply 200 to GET /api/node", reply);

    assertThatThrownBy(() -> Part.JSON.check(fields.contract()))
        .hasMessageContainingAll(
            "GET /api/node has lost or changed: $.namespace: string",
            "GET /api/node has lost or changed: $.ready: boolean")
        .hasMessageNotContainingAny("$.prefix", "$.version");
  }

  @Test
  protected void aRenamedMetricOrLabelIsNamed() throws IOException {
    String scrape =
        NodeTour.scrape(node())
            .replace("penstock_set_lag", "penstock_set_backlog")
            .replace("pipe=", "step=")
            .replace("\"not_modified\"", "\"same\"");

    assertThatThrownBy(() -> Part.METRICS.check(Metrics.of(scrape)))
        .hasMessageContainingAll(
            "penstock_set_lag is gone",
            "penstock_pipe_records_total has lost or changed: label pipe",
            "penstock_news_polls_total has lost or changed: label outcome=not_modified");
  }

  private ObjectNode document() {
    return (ObjectNode) Request.to("GET /api/openapi.json").send(node()).json();
  }
}
