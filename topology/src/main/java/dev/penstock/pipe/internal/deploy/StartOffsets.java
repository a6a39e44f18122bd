package dev.penstock.pipe.internal.deploy;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.StartPosition;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.cluster.TopicAdmin;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.PipeSet;
import java.util.HashMap;
import java.util.Map;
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
    Map<TopicPartition, OffsetAndMetadata> offsets = offsetsAt(topic, OffsetSpec.latest());
    if (start instanceof StartPosition.At at) {
      offsets.putAll(
          offsetsAt(topic, OffsetSpec.forTimestamp(Math.max(0, at.time().toEpochMilli()))));
    }
    String group = set.applicationId(namespace);
    if (!hasOffsets(group, topic)) {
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
                  .map(first -> first.getKey().partition() + "@" + first.getValue().offset())
                  .sorted()
                  .toList());
        }
      } catch (PipelineException e) {
        // Kafka refuses once another instance has joined the group, and that one has set the start.
        if (!hasOffsets(group, topic)) {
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

  private boolean hasOffsets(String group, String topic) {
    return clients.committedOffsets(group).keySet().stream()
        .anyMatch(partition -> partition.topic().equals(topic));
  }

  /** Leaves out the partitions that have no such offset. */
  private Map<TopicPartition, OffsetAndMetadata> offsetsAt(String topic, OffsetSpec place) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    topics.partitions(topic).forEach(partition -> request.put(partition, place));
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    clients
        .get(
            "read the offsets of " + topic,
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
