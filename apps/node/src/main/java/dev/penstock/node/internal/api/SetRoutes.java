package dev.penstock.node.internal.api;

import static io.vertx.core.http.HttpMethod.GET;
import static java.util.Comparator.comparing;

import dev.penstock.node.Audience;
import dev.penstock.node.Page;
import dev.penstock.node.Routes;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.SetInstance;
import dev.penstock.pipe.SetShape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The routes that describe the pipelines, and the instances that run their sets. */
public final class SetRoutes {
  private record PipelineJson(String name, boolean takesJobs, List<SetShape> sets) {}

  private record SetName(String pipeline, String name) {}

  private record SetJson(
      String pipeline, String name, long backlog, List<InstanceJson> instances) {}

  private record InstanceJson(
      String id,
      String address,
      String state,
      List<Integer> partitions,
      List<Integer> standbyPartitions,
      long backlog,
      Instant seen,
      List<SetInstance.Pipe> pipes) {}

  private final PipeHost host;
  private final List<PipelineJson> pipelines;

  public SetRoutes(PipeHost host, List<Pipeline> pipelines) {
    this.host = host;
    this.pipelines =
        pipelines.stream()
            .map(each -> new PipelineJson(each.name(), JobRoutes.takesJobs(each), each.describe()))
            .toList();
  }

  public void addTo(Routes routes) {
    routes.add(
        GET,
        "/api/pipelines",
        Audience.ADMIN,
        call -> call.reply(200, new Page<>(pipelines, null)));
    routes.add(GET, "/api/sets", Audience.ADMIN, call -> call.reply(200, new Page<>(sets(), null)));
  }

  /**
   * Lists the sets of this node's pipelines, even those that no instance runs. The sets that only
   * other nodes host come after them.
   */
  private List<SetJson> sets() {
    Map<SetName, List<InstanceJson>> running = new LinkedHashMap<>();
    pipelines.stream()
        .flatMap(pipeline -> pipeline.sets().stream())
        .forEach(set -> running.put(new SetName(set.pipeline(), set.name()), new ArrayList<>()));
    for (SetInstance heartbeat :
        host.registry().stream().sorted(comparing(SetInstance::instance)).toList()) {
      SetName set = new SetName(heartbeat.pipeline(), heartbeat.set());
      running.computeIfAbsent(set, name -> new ArrayList<>()).add(instance(heartbeat));
    }
    return running.entrySet().stream().map(set -> set(set.getKey(), set.getValue())).toList();
  }

  private static SetJson set(SetName set, List<InstanceJson> instances) {
    long backlog = instances.stream().mapToLong(InstanceJson::backlog).sum();
    return new SetJson(set.pipeline(), set.name(), backlog, instances);
  }

  private static InstanceJson instance(SetInstance heartbeat) {
    return new InstanceJson(
        heartbeat.instance(),
        heartbeat.address(),
        heartbeat.state(),
        heartbeat.partitions(),
        heartbeat.standbyPartitions(),
        heartbeat.backlog(),
        heartbeat.seen(),
        heartbeat.pipes());
  }
}
