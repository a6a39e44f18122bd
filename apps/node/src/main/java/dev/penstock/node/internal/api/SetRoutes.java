package dev.penstock.node.internal.api;

import static io.vertx.core.http.HttpMethod.GET;

import dev.penstock.node.Audience;
import dev.penstock.node.Page;
import dev.penstock.node.Routes;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.SetInstance;
import dev.penstock.pipe.SetShape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The pipelines as they were built, and the instances that run their sets. */
public final class SetRoutes {
  private record Drawing(String name, boolean takesJobs, List<SetShape> sets) {}

  private record SetName(String pipeline, String name) {}

  private record RunningSet(String pipeline, String name, long backlog, List<Instance> instances) {}

  private record Instance(
      String id,
      String address,
      String state,
      List<Integer> partitions,
      List<Integer> standbyPartitions,
      long backlog,
      Instant seen,
      List<SetInstance.Pipe> pipes) {}

  private final PipeHost host;
  private final List<Drawing> drawings;

  public SetRoutes(PipeHost host, List<Pipeline> pipelines) {
    this.host = host;
    drawings =
        pipelines.stream()
            .map(each -> new Drawing(each.name(), JobRoutes.takesJobs(each), each.describe()))
            .toList();
  }

  public void addTo(Routes routes) {
    routes.add(
        GET, "/api/pipelines", Audience.ADMIN, call -> call.reply(200, new Page<>(drawings, null)));
    routes.add(GET, "/api/sets", Audience.ADMIN, call -> call.reply(200, new Page<>(sets(), null)));
  }

  /** Lists this node's sets, also those that nobody runs, and then any that only others know. */
  private List<RunningSet> sets() {
    Map<SetName, List<Instance>> running = new LinkedHashMap<>();
    drawings.stream()
        .flatMap(drawing -> drawing.sets().stream())
        .forEach(set -> running.put(new SetName(set.pipeline(), set.name()), new ArrayList<>()));
    host.registry().stream()
        .sorted(Comparator.comparing(SetInstance::instance))
        .forEach(
            beat ->
                running
                    .computeIfAbsent(
                        new SetName(beat.pipeline(), beat.set()), name -> new ArrayList<>())
                    .add(instance(beat)));
    List<RunningSet> sets = new ArrayList<>();
    running.forEach(
        (set, instances) -> {
          long backlog = instances.stream().mapToLong(Instance::backlog).sum();
          sets.add(new RunningSet(set.pipeline(), set.name(), backlog, instances));
        });
    return sets;
  }

  private static Instance instance(SetInstance beat) {
    return new Instance(
        beat.instance(),
        beat.address(),
        beat.state(),
        beat.partitions(),
        beat.standbyPartitions(),
        beat.backlog(),
        beat.seen(),
        beat.pipes());
  }
}
