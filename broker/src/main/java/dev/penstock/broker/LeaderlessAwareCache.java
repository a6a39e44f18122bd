package dev.penstock.broker;

import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.server.common.KRaftVersion;

/**
 * Works around KAFKA-20734. Kafka's own cache answers for a partition with no leader as for one
 * that was deleted. The transaction coordinator then drops that partition's commit marker, and its
 * committed readers wait for ever. A lone broker has no leaders for a moment after each kill.
 */
final class LeaderlessAwareCache extends KRaftMetadataCache {
  LeaderlessAwareCache(int brokerId, Supplier<KRaftVersion> version) {
    super(brokerId, version);
  }

  @Override
  public Optional<Node> getPartitionLeaderEndpoint(
      String topic, int partition, ListenerName listener) {
    return super.getPartitionLeaderEndpoint(topic, partition, listener)
        .or(
            () ->
                contains(new TopicPartition(topic, partition))
                    ? Optional.of(Node.noNode())
                    : Optional.empty());
  }
}
