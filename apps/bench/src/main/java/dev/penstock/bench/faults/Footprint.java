package dev.penstock.bench.faults;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Describes what is stored, so that two descriptions differ if anything was written between. */
final class Footprint {
  private Footprint() {}

  /**
   * Returns the hash of each file in a folder, the end of each partition and each group's place.
   */
  static Map<String, String> of(Path folder, String bootstrapServers)
      throws IOException, InterruptedException {
    Map<String, String> footprint = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        footprint.put(
            "file " + file, MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString());
      }
    }
    try (Admin admin =
        Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers))) {
      admin
          .listOffsets(endOfEveryPartition(admin))
          .all()
          .get()
          .forEach((partition, end) -> footprint.put("end of " + partition, "at " + end.offset()));
      for (GroupListing group : admin.listGroups().all().get()) {
        admin
            .listConsumerGroupOffsets(group.groupId())
            .partitionsToOffsetAndMetadata()
            .get()
            .forEach(
                (partition, place) ->
                    footprint.put(group.groupId() + " in " + partition, "at " + place.offset()));
      }
    } catch (ExecutionException e) {
      throw new IOException("Cannot describe the cluster at " + bootstrapServers, e);
    }
    return footprint;
  }

  private static Map<TopicPartition, OffsetSpec> endOfEveryPartition(Admin admin)
      throws ExecutionException, InterruptedException {
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (TopicDescription topic :
        admin.describeTopics(admin.listTopics().names().get()).allTopicNames().get().values()) {
      topic
          .partitions()
          .forEach(
              info ->
                  ends.put(
                      new TopicPartition(topic.name(), info.partition()), OffsetSpec.latest()));
    }
    return ends;
  }
}
