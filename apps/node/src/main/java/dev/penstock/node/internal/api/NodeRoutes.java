package dev.penstock.node.internal.api;

import static io.vertx.core.http.HttpMethod.GET;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.penstock.node.Application;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Problem;
import dev.penstock.node.Routes;
import dev.penstock.node.Setup;
import dev.penstock.node.internal.http.OpenApi;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What a node says of itself. These routes answer while it is still starting. */
public final class NodeRoutes {
  private record NodeJson(
      String id, String version, String namespace, List<String> apps, boolean ready) {}

  private final Setup setup;
  private final String nodeId;
  private final List<Application> hosted;
  private final BooleanSupplier ready;
  private final Supplier<String> metrics;
  private final Supplier<JsonNode> openApi;

  public NodeRoutes(
      Setup setup,
      String nodeId,
      List<Application> hosted,
      BooleanSupplier ready,
      Supplier<String> metrics) {
    this.setup = setup;
    this.nodeId = nodeId;
    this.hosted = hosted;
    this.ready = ready;
    this.metrics = metrics;
    openApi =
        Suppliers.memoize(
            () ->
                OpenApi.merge(
                    setup.version(), hosted.stream().flatMap(a -> a.openApi().stream()).toList()));
  }

  public void addTo(Routes routes) {
    routes.add(
        GET, "/health/live", Audience.PUBLIC, call -> call.reply(200, Map.of("status", "live")));
    routes.add(GET, "/health/ready", Audience.PUBLIC, this::ready);
    routes.add(GET, "/metrics", Audience.ADMIN, this::metrics);
    routes.add(GET, "/api/node", Audience.ADMIN, call -> call.reply(200, about()));
    routes.add(
        GET,
        "/api/openapi.json",
        Audience.PUBLIC,
        call -> call.reply(200, setup.vertx().executeBlocking(openApi::get, false)));
  }

  private void ready(Call call) {
    if (!ready.getAsBoolean()) {
      throw Problem.unavailable("The node is starting or stopping.");
    }
    call.reply(200, Map.of("status", "ready"));
  }

  private void metrics(Call call) {
    setup
        .vertx()
        .executeBlocking(metrics::get, false)
        .compose(
            text ->
                call.context()
                    .response()
                    .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                    .end(text))
        .onFailure(call::fail);
  }

  private NodeJson about() {
    List<String> names = hosted.stream().map(Application::name).toList();
    return new NodeJson(nodeId, setup.version(), setup.namespace(), names, ready.getAsBoolean());
  }
}
