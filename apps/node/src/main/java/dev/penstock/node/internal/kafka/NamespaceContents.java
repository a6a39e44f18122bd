package dev.penstock.node.internal.kafka;

import com.google.common.base.Throwables;
import dev.penstock.node.Failure;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;

/**
 * The topics and consumer groups that a cluster holds under one namespace.
 *
 * @param activeGroups the groups that still have members
 */
record NamespaceContents(List<String> topics, List<String> groups, List<String> activeGroups) {
  static NamespaceContents find(Admin admin, String name) {
    // A broker that has just started lists no groups until it has loaded them. Asking for any
    // group's offsets waits for that.
    result(admin.listConsumerGroupOffsets(name + ".any").all());
    List<GroupListing> groups = List.copyOf(result(admin.listGroups().all()));
    return new NamespaceContents(
        under(name, result(admin.listTopics().names()).stream()),
        under(name, groups.stream().map(GroupListing::groupId)),
        under(
            name,
            groups.stream().filter(NamespaceContents::hasMembers).map(GroupListing::groupId)));
  }

  boolean isEmpty() {
    return topics.isEmpty() && groups.isEmpty();
  }

  /**
   * Deletes the groups first. If a node has joined one meanwhile, Kafka refuses, and no topic is
   * lost.
   */
  void delete(Admin admin) {
    result(admin.deleteConsumerGroups(groups).all());
    result(admin.deleteTopics(topics).all());
  }

  private static boolean hasMembers(GroupListing group) {
    return group
        .groupState()
        .filter(s -> s != GroupState.EMPTY && s != GroupState.DEAD)
        .isPresent();
  }

  private static List<String> under(String namespace, Stream<String> names) {
    return names.filter(name -> name.startsWith(namespace + ".")).sorted().toList();
  }

  private static <T> T result(KafkaFuture<T> request) {
    try {
      return request.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw new Failure(
          "Kafka refused: %s The command is safe to repeat."
              .formatted(Throwables.getRootCause(e).getMessage()),
          e);
    }
  }
}
