package dev.penstock.node.internal.api;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Page;
import dev.penstock.node.Problem;
import dev.penstock.node.Routes;
import dev.penstock.pipe.PipeControl;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.SetInstance;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes that show, pause and limit the pipes that make calls. */
public record PipeControlRoutes(PipeHost host) {
  private record PipeJson(
      String name,
      boolean paused,
      OptionalDouble ratePerSecond,
      int concurrency,
      boolean overridden,
      long pending,
      @Nullable String waiting) {}

  /** The fields are trees, so that a field that is left out differs from one that is null. */
  private record LimitsJson(@Nullable JsonNode ratePerSecond, @Nullable JsonNode concurrency) {
    private void check() {
      if (ratePerSecond == null && concurrency == null) {
        throw Problem.badRequest("Give ratePerSecond, concurrency or both.");
      }
      if (ratePerSecond != null && !ratePerSecond.isNull() && !isRate(ratePerSecond)) {
        throw Problem.badRequest(
            "The field ratePerSecond must be a number above zero, or null for no limit."
                + " To stop the calls, pause the pipe.");
      }
      if (concurrency != null && !(concurrency.isInt() && concurrency.intValue() >= 1)) {
        throw Problem.badRequest(
            "The field concurrency must be a whole number from 1 to %d. To stop the calls, pause the pipe."
                .formatted(Integer.MAX_VALUE));
      }
    }

    private static boolean isRate(JsonNode value) {
      return value.isNumber() && value.doubleValue() > 0 && Double.isFinite(value.doubleValue());
    }

    /** Checks both values before it changes either. */
    CompletableFuture<Void> applyTo(PipeControl pipe) {
      check();
      CompletableFuture<Void> unchanged = CompletableFuture.completedFuture(null);
      return CompletableFuture.allOf(
          ratePerSecond == null
              ? unchanged
              : pipe.setRatePerSecond(
                  ratePerSecond.isNull() ? Double.POSITIVE_INFINITY : ratePerSecond.doubleValue()),
          concurrency == null ? unchanged : pipe.setConcurrency(concurrency.intValue()));
    }
  }

  public void addTo(Routes routes) {
    String one = "/api/pipes/{name}";
    routes.add(GET, "/api/pipes", Audience.ADMIN, this::list);
    routes.add(GET, one, Audience.ADMIN, call -> call.reply(200, describe(pipeOf(call))));
    routes.add(PATCH, one, Audience.ADMIN, this::limit);
    routes.add(POST, one + "/pause", Audience.ADMIN, call -> change(call, PipeControl::pause));
    routes.add(POST, one + "/resume", Audience.ADMIN, call -> change(call, PipeControl::resume));
    routes.add(
        DELETE, one + "/limits", Audience.ADMIN, call -> change(call, PipeControl::resetLimits));
  }

  private void list(Call call) {
    call.reply(200, new Page<>(host.pipes().stream().map(this::describe).toList(), null));
  }

  private void limit(Call call) {
    PipeControl pipe = pipeOf(call);
    call.reply(
        200,
        call.json(LimitsJson.class)
            .compose(limits -> PipeQueries.run(call, () -> limits.applyTo(pipe)))
            .map(changed -> describe(pipe)));
  }

  private void change(Call call, Function<PipeControl, CompletableFuture<Void>> action) {
    PipeControl pipe = pipeOf(call);
    call.reply(200, PipeQueries.run(call, () -> action.apply(pipe)).map(changed -> describe(pipe)));
  }

  private PipeControl pipeOf(Call call) {
    String name = call.path("name");
    try {
      return host.pipe(name);
    } catch (IllegalArgumentException unknownOrAmbiguous) {
      List<String> all = host.pipes().stream().map(PipeControl::name).toList();
      List<String> matching =
          all.stream().filter(full -> full.substring(full.indexOf('.') + 1).equals(name)).toList();
      if (!matching.isEmpty()) {
        throw Problem.badRequest(
            "Several pipes are named '%s'. Name one of %s."
                .formatted(name, String.join(", ", matching)));
      }
      String known =
          all.isEmpty()
              ? "This node's pipelines have none."
              : "This node's pipelines have " + String.join(", ", all) + ".";
      throw new Problem(
          404, "unknown-pipe", "There is no io or compute pipe named '" + name + "'. " + known);
    }
  }

  private PipeJson describe(PipeControl pipe) {
    List<SetInstance.Pipe> onEachNode =
        host.registry().stream()
            .flatMap(
                set ->
                    set.pipes().stream()
                        .filter(each -> pipe.name().equals(set.pipeline() + "." + each.name())))
            .toList();
    String waiting =
        onEachNode.stream()
            .flatMap(each -> each.waiting().stream())
            .distinct()
            .sorted()
            .collect(joining("; "));
    PipeControl.Settings settings = pipe.settings();
    return new PipeJson(
        pipe.name(),
        settings.paused(),
        settings.ratePerSecond(),
        settings.concurrency(),
        settings.overridden(),
        onEachNode.stream().mapToLong(SetInstance.Pipe::pending).sum(),
        waiting.isEmpty() ? null : waiting);
  }
}
