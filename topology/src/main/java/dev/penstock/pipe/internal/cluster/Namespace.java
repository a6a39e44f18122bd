package dev.penstock.pipe.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.KafkaPlan;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.step.TopicLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.Uuid;

/**
 * A namespace that is ready for these pipelines.
 *
 * @param topics all that they read or write
 */
public record Namespace(String name, UUID epoch, int partitions, Map<String, TopicLimits> topics) {
  private static final String FORMAT = "1";
  private static final String FORMAT_FACT = "format";
  private static final String PARTITIONS_FACT = "partitions";

  /** Checks what Kafka has against the settings and the pipelines, and creates what is missing. */
  public static Namespace open(
      KafkaClients clients,
      Producer<byte[], byte[]> writer,
      HostSettings settings,
      List<Graph> graphs) {
    String name = settings.namespace;
    TopicAdmin topics = new TopicAdmin(clients, settings.replication);
    KafkaPlan outline = TopicPlan.offline(settings, graphs);
    topics.inspect(
        Stream.concat(outline.existingReads().stream(), outline.existingWrites().stream())
            .distinct()
            .toList());
    topics.ensure(List.of(TopicPlan.manifest(name)));
    Manifest manifest = new Manifest(clients, writer, name);
    int partitions = agree(manifest, settings, premadePartitions(topics, name, graphs));
    new Orphans(clients, topics, name).check(manifest, graphs);
    Map<String, TopicLimits> existing = topics.facts();
    topics.ensure(
        TopicPlan.of(
                name, partitions, graphs, topic -> requireNonNull(existing.get(topic)).partitions())
            .topics());
    Uuid id = topics.id(Names.manifest(name));
    UUID epoch = new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
    return new Namespace(name, epoch, partitions, topics.facts());
  }

  public TopicLimits topic(String topic) {
    TopicLimits facts = topics.get(topic);
    if (facts == null) {
      throw new IllegalArgumentException("No pipeline of this host reads or writes " + topic);
    }
    return facts;
  }

  /** Returns the partition count of the sets' input topics, if any are there already. */
  private static Optional<Integer> premadePartitions(
      TopicAdmin topics, String name, List<Graph> graphs) {
    List<String> inputs =
        graphs.stream()
            .flatMap(graph -> graph.sets().stream())
            .filter(set -> !(set.input() instanceof Input.FromTopic))
            .map(set -> set.inputTopic(name))
            .toList();
    return topics.describe(inputs).values().stream()
        .map(topic -> topic.partitions().size())
        .findAny();
  }

  /** Returns the namespace's partition count. */
  private static int agree(Manifest manifest, HostSettings settings, Optional<Integer> premade) {
    String format = manifest.fact(FORMAT_FACT).orElse(FORMAT);
    if (!format.equals(FORMAT)) {
      throw new PipelineException(
          "The namespace '%s' is in format %s, and this version reads format %s. Run a newer version"
              .formatted(settings.namespace, format, FORMAT));
    }
    Map<String, String> required = new TreeMap<>(settings.facts);
    required.put(FORMAT_FACT, FORMAT);
    if (settings.partitions != null) {
      if (settings.partitions < 1) {
        throw new PipelineException("There must be at least one partition");
      }
      required.put(PARTITIONS_FACT, settings.partitions.toString());
    }
    required.forEach((name, value) -> checkFact(manifest, settings.namespace, name, value));
    Map<String, String> proposed = new HashMap<>(required);
    proposed.putIfAbsent(PARTITIONS_FACT, String.valueOf(TopicPlan.DEFAULT_PARTITIONS));
    premade.ifPresent(count -> proposed.put(PARTITIONS_FACT, count.toString()));
    manifest.propose(proposed);
    required.forEach((name, value) -> checkFact(manifest, settings.namespace, name, value));
    return Integer.parseInt(manifest.fact(PARTITIONS_FACT).orElseThrow());
  }

  private static void checkFact(Manifest manifest, String namespace, String name, String value) {
    String stored = manifest.fact(name).orElse(value);
    if (!stored.equals(value)) {
      throw new PipelineException(
          "The namespace '%s' was made with %s %s, but this instance has %s. Use the same, or another namespace"
              .formatted(namespace, name, stored, value));
    }
  }
}
