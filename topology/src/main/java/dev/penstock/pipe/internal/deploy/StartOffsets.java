package dev.penstock.pipe.internal.deploy;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.StartPosition;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.cluster.TopicAdmin;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.PipeSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts new sets at their start positions, by committing those as the sets' first offsets. The
 * position then holds for a partition that stays idle, and across restarts before the first record.
 */
public final class StartOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(StartOffsets.class);

  private final KafkaClients clients;
  private final TopicAdmin topics;
  private final String namespace;
  private final Map<String, DeployedSet> deployed;

  public StartOffsets(
      KafkaClients clients,
      TopicAdmin topics,
      String namespace,
      Map<String, DeployedSet> deployed) {
    this.clients = clients;
    this.topics = topics;
    this.namespace = namespace;
    this.deployed = deployed;
  }

  /** Does nothing for a set that has been deployed on its topic before, or that has offsets. */
  public void commitIfNew(PipeSet set, StartPosition byDefault) {
    String topic = set.inputTopic(namespace);
    DeployedSet before = deployed.get(set.id());
    if (!(set.input() instanceof Input.FromTopic from)
        || (before != null && (before.ranFormat1() || before.input().equals(topic)))) {
      return;
    }
    StartPosition start = from.topic().startPosition().orElse(byDefault);
    if (start instanceof StartPosition.Earliest) {
      if (from.topic().startPosition().isEmpty()) {
        warnOfOtherPipelines(set, topic);
      }
      return;
    }
    // The offsets are chosen first, so that they are never later than another instance's choice.
    List<TopicPartition> inputs = topics.inputPartitions(set, namespace);
    Map<TopicPartition, OffsetAndMetadata> offsets = offsetsAt(inputs, OffsetSpec.latest());
    if (start instanceof StartPosition.At at) {
      offsets.putAll(
          offsetsAt(inputs, OffsetSpec.forTimestamp(Math.max(0, at.time().toEpochMilli()))));
    }
    String group = set.applicationId(namespace);
    offsets.keySet().removeIf(partitionOfTopicsRead(group));
    if (!offsets.isEmpty()) {
      try {
        clients.get(
            "set where " + set + " starts",
            clients.admin().alterConsumerGroupOffsets(group, offsets).all());
        if (offsets.values().stream().anyMatch(offset -> offset.offset() > 0)) {
          LOG.warn(
              "The new set {} skips what {} holds before these offsets, as its start position or auto.offset.reset says: {}",
              set,
              topic,
              offsets.entrySet().stream()
                  .map(first -> first.getKey() + "@" + first.getValue().offset())
                  .sorted()
                  .toList());
        }
      } catch (PipelineException e) {
        // Kafka refuses once another instance has joined the group, and that one has set the start.
        if (!offsets.keySet().stream().allMatch(partitionOfTopicsRead(group))) {
          throw e;
        }
      }
    }
  }

  /** A renamed pipeline looks like a second one, so it cannot be refused. */
  private void warnOfOtherPipelines(PipeSet set, String topic) {
    deployed.forEach(
        (id, other) -> {
          if (other.input().equals(topic) && !DeployedSet.pipelineOf(id).equals(set.pipeline())) {
            LOG.warn(
                "The new set {} reads {} from its beginning, although {} has read it too. If the pipeline was renamed, its records are processed again. A start position turns this warning off",
                set,
                topic,
                id);
          }
        });
  }

  /** Returns a test of whether a partition is of a topic in which the group has offsets. */
  private Predicate<TopicPartition> partitionOfTopicsRead(String group) {
    Set<String> read =
        clients.committedOffsets(group).keySet().stream()
            .map(TopicPartition::topic)
            .collect(Collectors.toSet());
    return partition -> read.contains(partition.topic());
  }

  /** Leaves out the partitions that have no such offset. */
  private Map<TopicPartition, OffsetAndMetadata> offsetsAt(
      List<TopicPartition> partitions, OffsetSpec place) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, place));
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    clients
        .get(
            "read the offsets of " + partitions,
            clients
                .admin()
                .listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all())
        .forEach(
            (partition, found) -> {
              if (found.offset() >= 0) {
                offsets.put(partition, new OffsetAndMetadata(found.offset()));
              }
            });
    return offsets;
  }
}
