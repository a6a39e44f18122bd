package dev.penstock.pipe.internal.deploy;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.cluster.Manifest;
import dev.penstock.pipe.internal.cluster.TopicAdmin;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.schemas.pipe.Heartbeat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/** Refuses pipelines that would lose, misread or repeat what an earlier version has stored. */
public final class DeploymentCheck {
  final KafkaClients clients;
  final TopicAdmin topics;
  final Manifest manifest;
  final String namespace;

  public DeploymentCheck(
      KafkaClients clients, TopicAdmin topics, Manifest manifest, String namespace) {
    this.clients = clients;
    this.topics = topics;
    this.manifest = manifest;
    this.namespace = namespace;
  }

  /**
   * Refuses to start while an instance of format 1 runs, because that instance could not read the
   * schemas that this version writes.
   */
  public void requireFormat1Stopped() {
    findLive(heartbeat -> heartbeat.getFormat() == 1)
        .ifPresent(
            heartbeat -> {
              throw new PipelineException(
                  "The instance '%s' still runs format 1 in the namespace '%s', and cannot read what this version writes. Stop every instance of that version first; nothing was changed"
                      .formatted(heartbeat.getInstance(), namespace));
            });
  }

  /**
   * Checks the pipelines against their last deployment, and returns what to record of their sets.
   */
  public Map<String, DeployedSet> approve(List<Graph> graphs) {
    Map<String, DeployedSet> earlier = manifest.sets();
    Map<String, DeployedSet> approved = new TreeMap<>();
    for (Graph graph : graphs) {
      List<PipeSet> added =
          graph.sets().stream().filter(set -> !earlier.containsKey(set.id())).toList();
      earlier.forEach(
          (id, before) -> {
            if (DeployedSet.pipelineOf(id).equals(graph.name())
                && graph.sets().stream().noneMatch(set -> set.id().equals(id))) {
              new SetChange(this, graph, id.substring(graph.name().length() + 1), before)
                  .checkRemoval(added);
            }
          });
      for (PipeSet set : graph.sets()) {
        DeployedSet unchanged =
            new DeployedSet(set.inputTopic(namespace), new TreeSet<>(), new TreeMap<>(), Set.of());
        approved.put(
            set.id(),
            new SetChange(this, graph, set.storedName(), earlier.getOrDefault(set.id(), unchanged))
                .checkUpdate(set));
      }
    }
    return approved;
  }

  Optional<Heartbeat> findLive(Predicate<Heartbeat> test) {
    List<TopicPartition> registry = topics.partitions(Names.registry(namespace));
    return registry.isEmpty() ? Optional.empty() : LiveInstances.find(clients, registry, test);
  }
}
