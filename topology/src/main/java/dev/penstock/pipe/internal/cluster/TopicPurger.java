package dev.penstock.pipe.internal.cluster;

import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.step.Failures;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the records of exchanges and control topics once their sets have consumed them. */
public final class TopicPurger {
  private static final Logger LOG = LoggerFactory.getLogger(TopicPurger.class);

  private final Admin admin;
  private final String namespace;
  private final Map<TopicPartition, Long> purged = new ConcurrentHashMap<>();

  public TopicPurger(Admin admin, String namespace) {
    this.admin = admin;
    this.namespace = namespace;
  }

  /** Purges the given partitions of a set, in the background. */
  public void purge(PipeSet set, List<Integer> partitions) {
    Set<String> own = new HashSet<>(List.of(set.controlTopic(namespace)));
    if (!(set.input() instanceof Input.FromTopic)) {
      own.add(set.inputTopic(namespace));
    }
    admin
        .listConsumerGroupOffsets(set.applicationId(namespace))
        .partitionsToOffsetAndMetadata()
        .toCompletionStage()
        .thenCompose(
            consumed -> {
              Map<TopicPartition, RecordsToDelete> due = new HashMap<>();
              consumed.forEach(
                  (partition, offset) -> {
                    if (offset != null
                        && own.contains(partition.topic())
                        && partitions.contains(partition.partition())
                        && offset.offset() > purged.getOrDefault(partition, 0L)) {
                      due.put(partition, RecordsToDelete.beforeOffset(offset.offset()));
                    }
                  });
              return delete(due);
            })
        .exceptionally(
            failure -> {
              if (!Failures.isOutage(failure)) {
                LOG.warn("Cannot purge the input of {}: {}", set, Failures.rootCause(failure));
              }
              return null;
            });
  }

  private CompletionStage<Void> delete(Map<TopicPartition, RecordsToDelete> due) {
    return admin
        .deleteRecords(due)
        .all()
        .toCompletionStage()
        .thenRun(() -> due.forEach((partition, to) -> purged.put(partition, to.beforeOffset())));
  }
}
