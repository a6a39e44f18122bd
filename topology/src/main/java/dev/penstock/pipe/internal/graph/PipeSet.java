package dev.penstock.pipe.internal.graph;

import java.util.ArrayList;
import java.util.List;

/** The stages that run as one Streams topology. */
public final class PipeSet {
  private final Graph graph;
  private final String name;
  private final Input input;
  private final List<PipeNode> nodes = new ArrayList<>();

  PipeSet(Graph graph, String name, Input input) {
    this.graph = graph;
    this.name = name;
    this.input = input;
  }

  public Graph graph() {
    return graph;
  }

  public String pipeline() {
    return graph.name();
  }

  public String name() {
    return name;
  }

  public Input input() {
    return input;
  }

  /** Returns the stages, each after the one that it follows. */
  public List<PipeNode> nodes() {
    return nodes;
  }

  public PipeNode source() {
    return nodes.get(0);
  }

  public String applicationId(String namespace) {
    return Names.application(namespace, pipeline(), name);
  }

  public String inputTopic(String namespace) {
    return input instanceof Input.FromTopic from
        ? from.topic().topicIn(namespace)
        : Names.input(namespace, pipeline(), name);
  }

  /**
   * Returns the topic of job notices and dead-letter orders. It is apart from the input where that
   * is not ours to write, or where notices must pass a closed gate.
   */
  public String controlTopic(String namespace) {
    return input instanceof Input.FromExchange
        ? inputTopic(namespace)
        : Names.control(namespace, pipeline(), name);
  }

  public String changelogTopic(String namespace) {
    return Names.changelog(namespace, pipeline(), name);
  }

  /** Returns whether a full pipe can pause this set's input. */
  public boolean gated() {
    return nodes.stream()
        .anyMatch(node -> node.operation() instanceof OffThread<?, ?> pipe && pipe.rules().gated());
  }

  @Override
  public String toString() {
    return pipeline() + "." + name;
  }
}
