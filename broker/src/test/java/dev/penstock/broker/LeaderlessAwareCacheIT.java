package dev.penstock.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.image.MetadataDelta;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.MetadataProvenance;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.server.common.KRaftVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaderlessAwareCacheIT {
  @Test
  void aBrokerTellsAPartitionWithNoLeaderFromADeletedOne(@TempDir Path folder) throws IOException {
    KRaftMetadataCache cache;
    try (EmbeddedBroker broker =
        EmbeddedBroker.start(folder, EmbeddedBroker.checkPort(0), Map.of())) {
      cache = broker.servers.broker().metadataCache();
    }

    assertThat(leaderOf(cache, "leaderless")).contains(Node.noNode());
    assertThat(leaderOf(cache, "deleted")).isEmpty();
  }

  /** When an upgrade of Kafka makes this fail, the workaround can go. */
  @Test
  void kafkasOwnCacheDoesNot() {
    assertThat(
            leaderOf(new KRaftMetadataCache(1, () -> KRaftVersion.KRAFT_VERSION_0), "leaderless"))
        .isEmpty();
  }

  private static Optional<Node> leaderOf(KRaftMetadataCache cache, String topic) {
    Uuid id = Uuid.randomUuid();
    MetadataDelta delta = new MetadataDelta.Builder().setImage(MetadataImage.EMPTY).build();
    delta.replay(new TopicRecord().setName("leaderless").setTopicId(id));
    delta.replay(
        new PartitionRecord()
            .setTopicId(id)
            .setPartitionId(0)
            .setReplicas(List.of(1))
            .setIsr(List.of(1))
            .setLeader(-1));
    cache.setImage(delta.apply(MetadataProvenance.EMPTY));
    return cache.getPartitionLeaderEndpoint(topic, 0, new ListenerName("PLAINTEXT"));
  }
}
