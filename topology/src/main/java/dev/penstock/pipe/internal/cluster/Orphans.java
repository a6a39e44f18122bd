package dev.penstock.pipe.internal.cluster;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.OffThread;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKinds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;

/** Refuses a deployment that would leave records waiting for a pipe or a set that is gone. */
final class Orphans {
  private final KafkaClients clients;
  private final TopicAdmin topics;
  private final String namespace;

  Orphans(KafkaClients clients, TopicAdmin topics, String namespace) {
    this.clients = clients;
    this.topics = topics;
    this.namespace = namespace;
  }

  /** Checks the pipelines against the last deployment, then records them as the last. */
  void check(Manifest manifest, List<Graph> graphs) {
    Map<String, List<String>> current = new HashMap<>();
    graphs.forEach(graph -> graph.sets().forEach(set -> current.put(set.toString(), queues(set))));
    List<String> removed = new ArrayList<>();
    manifest
        .sets()
        .forEach(
            (name, before) -> {
              String pipeline = name.substring(0, name.indexOf('.'));
              String set = name.substring(pipeline.length() + 1);
              if (graphs.stream().noneMatch(graph -> graph.name().equals(pipeline))) {
                return;
              }
              List<String> gone = new ArrayList<>(before);
              gone.removeAll(current.getOrDefault(name, List.of()));
              checkShelves(pipeline, set, gone);
              if (!current.containsKey(name)) {
                checkInput(pipeline, set);
                removed.add(name);
              }
            });
    manifest.recordSets(current, removed);
  }

  private static List<String> queues(PipeSet set) {
    List<String> shelves = new ArrayList<>();
    for (PipeNode node : set.nodes()) {
      if (node.operation() instanceof OffThread) {
        shelves.add(PrefixedStore.of(node.name(), StoreKinds.PENDING).name());
      } else if (node.operation() instanceof Operation.Split) {
        shelves.add(PrefixedStore.of(node.name(), StoreKinds.SPLITS).name());
      } else if (node.operation() instanceof Operation.Merging) {
        shelves.add(PrefixedStore.of(node.name(), StoreKinds.MERGES).name());
      }
    }
    return shelves;
  }

  private void checkShelves(String pipeline, String set, List<String> gone) {
    for (String name : gone) {
      PrefixedStore prefixed = new PrefixedStore(name);
      Set<Map.Entry<Integer, Bytes>> waiting = new HashSet<>();
      clients.read(
          partitions(Names.changelog(namespace, pipeline, set)),
          Map.of(),
          record -> {
            if (PrefixedStore.hasPrefix(record.key(), prefixed.prefix())) {
              Map.Entry<Integer, Bytes> key =
                  Map.entry(record.partition(), Bytes.wrap(record.key()));
              if (record.value() == null) {
                waiting.remove(key);
              } else {
                waiting.add(key);
              }
            }
            return true;
          });
      if (!waiting.isEmpty()) {
        throw refusal(
            pipeline,
            "pipe '%s' of set '%s', in which %d %s"
                .formatted(
                    name.substring(0, name.indexOf('.')),
                    set,
                    waiting.size(),
                    waiting.size() == 1 ? "record waits" : "records wait"));
      }
    }
  }

  private void checkInput(String pipeline, String set) {
    List<TopicPartition> input = partitions(Names.input(namespace, pipeline, set));
    String group = Names.application(namespace, pipeline, set);
    Map<TopicPartition, Long> consumed = new HashMap<>();
    clients
        .get(
            "read the offsets of " + group,
            clients.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, offset) -> {
              if (offset != null && input.contains(partition)) {
                consumed.put(partition, offset.offset());
              }
            });
    clients.read(
        input,
        consumed,
        record -> {
          throw refusal(pipeline, "set '" + set + "', whose input has unread records");
        });
  }

  private List<TopicPartition> partitions(String topic) {
    return topics.describe(List.of(topic)).values().stream()
        .flatMap(description -> description.partitions().stream())
        .map(partition -> new TopicPartition(topic, partition.partition()))
        .toList();
  }

  private static PipelineException refusal(String pipeline, String what) {
    return new PipelineException(
        "Pipeline '%s' no longer has %s. Run the earlier version until it has drained, or keep the name"
            .formatted(pipeline, what));
  }
}
