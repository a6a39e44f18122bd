package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.Route;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the mistakes that only show once a pipeline is whole. */
final class GraphChecks {
  /** Bounds the walk through a cycle that holds a split. */
  private static final int DEEPEST_SPLIT = 8;

  private final Graph graph;

  GraphChecks(Graph graph) {
    this.graph = graph;
  }

  void run() {
    if (graph.sets().isEmpty()) {
      throw new PipelineException(
          "Pipeline '" + graph.name() + "' has no inlet, topic or exchange");
    }
    exchangesHaveBothEnds();
    storesHaveOneHome();
    jobsHaveOneWayInAndOut();
    Set<Visit> seen = new HashSet<>();
    for (PipeSet set : graph.sets()) {
      noCycleIsAllGated(set, set, new HashSet<>());
      reportsDoNotCircle(set.source(), set.source(), new HashSet<>());
      if (!(set.input() instanceof Input.FromExchange)) {
        walk(new Visit(set.source(), set.input() instanceof Input.Inlet, 0, true), seen);
      } else if (!fedByFlow(set)) {
        walk(new Visit(set.source(), false, 0, true), seen);
      }
    }
  }

  private void exchangesHaveBothEnds() {
    Set<PipeSet> fed = new HashSet<>();
    for (PipeNode node : graph.nodes()) {
      for (Target<?> target : node.operation().targets()) {
        if (target instanceof Exchange<?> exchange && exchange.pipeline().equals(graph.name())) {
          fed.add(
              graph
                  .readerOf(target)
                  .orElseThrow(
                      () ->
                          graph.mistake(
                              exchange.name(),
                              "is a dangling exchange: '"
                                  + node.name()
                                  + "' sends to it, and nothing reads it")));
        }
      }
    }
    for (PipeSet set : graph.sets()) {
      if (set.source().next().isEmpty()) {
        throw graph.mistake(
            set.name(),
            "is a dangling " + set.source().operation().kind() + ": no pipe follows it");
      }
      if (set.input() instanceof Input.FromExchange from && !from.shared() && !fed.contains(set)) {
        throw graph.mistake(
            set.name(),
            "is a dangling exchange: nothing sends to it. If it is fed from outside, use readShared");
      }
    }
  }

  private void storesHaveOneHome() {
    Map<String, Store<?>> stores = new HashMap<>();
    Map<String, PipeSet> homes = new HashMap<>();
    for (PipeNode node : graph.nodes()) {
      if (node.operation() instanceof Operation.Keyed<?, ?> keyed) {
        for (Store<?> store : keyed.stores()) {
          String name = Names.check("store", store.name());
          Names.needSerde(name, store.serde());
          if (!stores.computeIfAbsent(name, unused -> store).equals(store)) {
            throw graph.mistake(node.name(), "uses a second store named '" + name + "'");
          }
          if (homes.computeIfAbsent(name, unused -> node.set()) != node.set()) {
            throw graph.mistake(node.name(), "uses store '" + name + "', which is in another set");
          }
        }
      }
    }
  }

  private void jobsHaveOneWayInAndOut() {
    List<PipeNode> inlets = ofKind("inlet");
    List<PipeNode> outlets = ofKind("outlet");
    if (inlets.size() > 1) {
      throw graph.mistake(inlets.get(1).name(), "is a second inlet");
    }
    if (outlets.size() > 1) {
      throw graph.mistake(
          outlets.get(1).name(), "is a second outlet: join the flows at an exchange");
    }
    if (outlets.isEmpty() && !inlets.isEmpty()) {
      throw graph.mistake(inlets.get(0).name(), "is an inlet, but there is no outlet");
    }
  }

  private void noCycleIsAllGated(PipeSet start, PipeSet set, Set<PipeSet> seen) {
    if (!set.gated() || !seen.add(set)) {
      return;
    }
    for (PipeNode node : set.nodes()) {
      for (Target<?> target : node.operation().targets()) {
        PipeSet reader = graph.readerOf(target).orElse(null);
        if (reader == start) {
          throw graph.mistake(
              start.name(),
              "is in a cycle whose every set can pause its input: make one of its pipes ungated()");
        }
        if (reader != null) {
          noCycleIsAllGated(start, reader, seen);
        }
      }
    }
  }

  private void reportsDoNotCircle(PipeNode start, PipeNode node, Set<PipeNode> seen) {
    if (!node.awaited() || node.distanceToReport == 0 || !seen.add(node)) {
      return;
    }
    for (PipeNode next :
        node.operation() instanceof Operation.Send
            ? graph.successors(node)
            : node.waysOfReports()) {
      if (next == start) {
        throw graph.mistake(
            start.name(), "is in a cycle that leads to two merges: let it lead to one");
      }
      reportsDoNotCircle(start, next, seen);
    }
  }

  /**
   * How a record can reach a stage.
   *
   * @param together whether all parts of its outermost split are in one partition
   */
  private record Visit(PipeNode node, boolean inJob, int splits, boolean together) {}

  private void walk(Visit visit, Set<Visit> seen) {
    if (visit.splits() > DEEPEST_SPLIT || !seen.add(visit)) {
      return;
    }
    Visit after = pass(visit);
    for (PipeNode next : graph.successors(visit.node())) {
      walk(new Visit(next, after.inJob(), after.splits(), after.together()), seen);
    }
  }

  private Visit pass(Visit visit) {
    PipeNode node = visit.node();
    Operation operation = node.operation();
    if (operation instanceof Operation.Split) {
      return new Visit(
          node, visit.inJob(), visit.splits() + 1, visit.splits() == 0 || visit.together());
    }
    if (operation instanceof Operation.Send<?> send) {
      Route<?> route = send.target().route();
      return new Visit(
          node,
          visit.inJob(),
          visit.splits(),
          route instanceof Route.ByJob
              || (visit.together() && route instanceof Route.SamePartition));
    }
    if (operation instanceof Operation.Merging<?, ?> merging) {
      return passMerge(visit, merging.rules().condition());
    }
    if (operation instanceof Operation.Outlet && (!visit.inJob() || visit.splits() > 0)) {
      throw graph.mistake(
          node.name(),
          visit.inJob()
              ? "is an outlet that the parts of a split reach: merge them first"
              : "is an outlet that records of no job reach");
    }
    return visit;
  }

  private Visit passMerge(Visit visit, MergeRules.Condition<?, ?> condition) {
    PipeNode node = visit.node();
    if (visit.splits() == 0 && condition instanceof MergeRules.Complete) {
      throw graph.mistake(node.name(), "waits for a split to complete, but follows no split");
    }
    if (visit.splits() == 0 || condition instanceof MergeRules.Window) {
      if (visit.inJob() && !node.waysOfReports().isEmpty()) {
        throw graph.mistake(
            node.name(), "merges by key on a job's way to its outlet, so the job would never end");
      }
      return new Visit(node, false, 0, true);
    }
    if (!visit.together()) {
      throw graph.mistake(
          node.name(),
          "merges parts that are spread over partitions: route the exchange before it byJob()");
    }
    return new Visit(node, visit.inJob(), visit.splits() - 1, true);
  }

  private boolean fedByFlow(PipeSet set) {
    return graph.nodes().stream().anyMatch(node -> graph.successors(node).contains(set.source()));
  }

  private List<PipeNode> ofKind(String kind) {
    return graph.nodes().stream().filter(node -> node.operation().kind().equals(kind)).toList();
  }
}
