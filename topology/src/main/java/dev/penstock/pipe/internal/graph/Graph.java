package dev.penstock.pipe.internal.graph;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sets and stages of one pipeline. Built by one thread, and read by many once sealed. */
public final class Graph {
  private static @Nullable Function<Pipeline, Graph> reader;

  private final String name;
  private final Map<String, PipeSet> sets = new LinkedHashMap<>();
  private final Map<String, PipeNode> nodes = new LinkedHashMap<>();
  private boolean sealed;

  public Graph(String name) {
    this.name = name;
  }

  /** Lets the runtime see into a pipeline, whose public methods do not show its graph. */
  public static void readPipelinesWith(Function<Pipeline, Graph> function) {
    reader = function;
  }

  /** Returns the sealed graphs of pipelines that are to run together. */
  public static List<Graph> of(List<Pipeline> pipelines) {
    Set<String> names = new HashSet<>();
    List<Graph> graphs = new ArrayList<>();
    for (Pipeline pipeline : pipelines) {
      if (!names.add(pipeline.name())) {
        throw new PipelineException("Two pipelines are named '" + pipeline.name() + "'");
      }
      graphs.add(requireNonNull(reader).apply(pipeline).seal());
    }
    return graphs;
  }

  public String name() {
    return name;
  }

  public Collection<PipeSet> sets() {
    return sets.values();
  }

  public Collection<PipeNode> nodes() {
    return nodes.values();
  }

  public Optional<PipeNode> node(String stageName) {
    return Optional.ofNullable(nodes.get(stageName));
  }

  public Optional<PipeSet> inlet() {
    return sets().stream().filter(set -> set.input() instanceof Input.Inlet).findFirst();
  }

  /** Returns the set of this pipeline that reads what is sent to {@code target}. */
  public Optional<PipeSet> readerOf(Target<?> target) {
    return target instanceof Exchange<?> exchange && exchange.pipeline().equals(name)
        ? Optional.ofNullable(sets.get(exchange.name()))
            .filter(set -> set.input() instanceof Input.FromExchange)
        : Optional.empty();
  }

  /** Adds a set, and returns its source. */
  public PipeNode begin(String setName, Input input) {
    PipeSet set = new PipeSet(this, Names.check("set", setName), input);
    PipeNode source = register(new PipeNode(setName, set, new Operation.Source(input)));
    sets.put(setName, set);
    return source;
  }

  public PipeNode add(PipeNode after, String stageName, Operation operation) {
    return link(after, new PipeNode(Names.check("pipe", stageName), after.set(), operation));
  }

  /** Adds a stage that holds no state, and is known by the one before it. */
  public PipeNode addUnnamed(PipeNode after, String role, Operation operation) {
    return link(after, new PipeNode(after.name() + ":" + role, after.set(), operation));
  }

  public synchronized Graph seal() {
    if (!sealed) {
      measureDistances();
      new GraphChecks(this).run();
      sealed = true;
    }
    return this;
  }

  public PipelineException mistake(String pipe, String problem) {
    return new PipelineException("In pipeline '%s', '%s' %s".formatted(name, pipe, problem));
  }

  /** Returns the stages that a record's job and splits travel to from {@code stage}. */
  List<PipeNode> successors(PipeNode node) {
    return node.operation() instanceof Operation.Send<?> send
        ? readerOf(send.target()).map(PipeSet::source).stream().toList()
        : node.next();
  }

  private PipeNode link(PipeNode after, PipeNode node) {
    after.next().add(register(node));
    return node;
  }

  private PipeNode register(PipeNode node) {
    if (sealed) {
      throw mistake(node.name(), "is added after the pipeline was built");
    }
    if (nodes.putIfAbsent(node.name(), node) != null) {
      throw mistake(node.name(), "is the name of two pipes");
    }
    node.set().nodes().add(node);
    return node;
  }

  private void measureDistances() {
    for (PipeNode node : nodes()) {
      if (node.operation() instanceof Operation.Merging
          || node.operation() instanceof Operation.Outlet) {
        node.distanceToReport = 0;
        node.reportsTo = node;
      }
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (PipeNode node : nodes()) {
        for (PipeNode next : successors(node)) {
          if (next.awaited() && next.distanceToReport + 1 < node.distanceToReport) {
            node.distanceToReport = next.distanceToReport + 1;
            node.reportsTo = next.reportsTo;
            changed = true;
          }
        }
      }
    }
  }
}
