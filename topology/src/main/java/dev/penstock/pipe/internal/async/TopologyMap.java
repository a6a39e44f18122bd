package dev.penstock.pipe.internal.async;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.streams.TopologyDescription;

/** Answers questions about the steps of a topology from its description. Immutable. */
final class TopologyMap {
  private final Map<String, TopologyDescription.Node> nodes = new HashMap<>();
  private final Map<String, TopologyDescription.Subtopology> parts = new HashMap<>();

  TopologyMap(TopologyDescription description) {
    for (TopologyDescription.Subtopology part : description.subtopologies()) {
      for (TopologyDescription.Node node : part.nodes()) {
        nodes.put(node.name(), node);
        parts.put(node.name(), part);
      }
    }
  }

  boolean has(String node) {
    return nodes.containsKey(node);
  }

  List<String> steps() {
    return nodes.keySet().stream().filter(this::isStep).sorted().toList();
  }

  /** Returns a test of whether the tasks that run a step read a topic. */
  Predicate<String> inputTopics(String step, String application) {
    List<TopologyDescription.Source> sources =
        sources(requireNonNull(parts.get(step)).nodes()).toList();
    // A description names a repartition topic without the prefix that it has in Kafka.
    String prefix = application + "-";
    return topic ->
        sources.stream()
            .anyMatch(
                source ->
                    reads(source, topic)
                        || (topic.startsWith(prefix)
                            && reads(source, topic.substring(prefix.length()))));
  }

  /** Returns the user's stores that a node's output reaches, also through a topic. */
  Set<String> storesAfter(String start) {
    return after(start).stream()
        .filter(node -> !isStep(node.name()))
        .flatMap(TopologyMap::stores)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Returns the nodes at which another input comes into a store that a step's results reach. It
   * does so through a merge before the store, through a join of two streams, or as a table that is
   * looked up.
   *
   * @param flowingInto the stores that matter if the other input flows through them
   * @param lookedUp the stores that matter if the results are merely looked up in them
   */
  List<String> otherInputs(String step, Predicate<String> flowingInto, Predicate<String> lookedUp) {
    TopologyDescription.Node own = requireNonNull(nodes.get(step));
    Set<TopologyDescription.Node> following = after(step);
    Set<String> stores = storesAfter(step);
    List<String> found = new ArrayList<>();
    for (TopologyDescription.Node node : nodes.values()) {
      if (following.contains(node) || node.equals(own)) {
        continue;
      }
      Set<TopologyDescription.Node> reached = after(node.name());
      boolean merged =
          node.successors().stream()
              .filter(following::contains)
              .anyMatch(
                  next ->
                      Stream.concat(stores(next), storesAfter(next.name()).stream())
                          .anyMatch(flowingInto));
      // The output of a join's other stream meets that of the step. The source of a table has no
      // such output.
      boolean shares =
          !reached.contains(own)
              && stores(node)
                  .filter(stores::contains)
                  .anyMatch(Collections.disjoint(reached, following) ? lookedUp : flowingInto);
      if (merged || shares) {
        found.add(node.name());
      }
    }
    return found;
  }

  boolean inSameTask(String node, String other) {
    return requireNonNull(parts.get(node)).id() == requireNonNull(parts.get(other)).id();
  }

  /** Returns the changelogs and repartition topics, without the prefix that Streams gives them. */
  Set<String> internalTopics() {
    Set<String> topics = new TreeSet<>();
    for (TopologyDescription.Node node : nodes.values()) {
      stores(node).forEach(store -> topics.add(store + "-changelog"));
      if (node instanceof TopologyDescription.Sink sink && sink.topic() != null) {
        topics.add(sink.topic());
      }
    }
    return topics;
  }

  private boolean isStep(String node) {
    return has(node + StepDefinition.RESULTS_SUFFIX)
        && stores(requireNonNull(nodes.get(node)))
            .anyMatch((node + StepDefinition.STORE_SUFFIX)::equals);
  }

  private Set<TopologyDescription.Node> after(String start) {
    Set<TopologyDescription.Node> found = new HashSet<>();
    Queue<TopologyDescription.Node> unvisited =
        new ArrayDeque<>(requireNonNull(nodes.get(start)).successors());
    while (!unvisited.isEmpty()) {
      TopologyDescription.Node node = unvisited.remove();
      if (found.add(node)) {
        unvisited.addAll(node.successors());
        if (node instanceof TopologyDescription.Sink sink && sink.topic() != null) {
          sources(nodes.values())
              .filter(source -> reads(source, sink.topic()))
              .forEach(unvisited::add);
        }
      }
    }
    return found;
  }

  private static Stream<TopologyDescription.Source> sources(
      Collection<TopologyDescription.Node> among) {
    return among.stream()
        .filter(TopologyDescription.Source.class::isInstance)
        .map(TopologyDescription.Source.class::cast);
  }

  private static Stream<String> stores(TopologyDescription.Node node) {
    return node instanceof TopologyDescription.Processor processor
        ? processor.stores().stream()
        : Stream.empty();
  }

  private static boolean reads(TopologyDescription.Source source, String topic) {
    return source.topicPattern() == null
        ? source.topicSet().contains(topic)
        : source.topicPattern().matcher(topic).matches();
  }
}
