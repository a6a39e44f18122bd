package dev.penstock.pipe.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.internal.graph.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What the instances of a namespace have written down, as text on a compacted topic. A fact has the
 * key {@code fact/<name>/<unique>} and the first one stands; a set's pipes have the key {@code
 * set/<pipeline>.<set>} and the latest stands. This is a stored format.
 */
final class Manifest {
  private static final String FACT = "fact/";
  private static final String SET = "set/";

  private final KafkaClients clients;
  private final Producer<byte[], byte[]> writer;
  private final TopicPartition partition;
  private final Map<String, String> facts = new HashMap<>();
  private final Map<String, String> sets = new HashMap<>();

  Manifest(KafkaClients clients, Producer<byte[], byte[]> writer, String namespace) {
    this.clients = clients;
    this.writer = writer;
    this.partition = new TopicPartition(Names.manifest(namespace), 0);
    read();
  }

  Optional<String> fact(String name) {
    return Optional.ofNullable(facts.get(name));
  }

  /** Writes the facts that are not there yet. Another instance may win, so read them back. */
  void propose(Map<String, String> proposed) {
    Map<String, @Nullable String> missing = new HashMap<>();
    proposed.forEach(
        (name, value) -> {
          if (!facts.containsKey(name)) {
            missing.put(FACT + name + "/" + UUID.randomUUID(), value);
          }
        });
    if (!missing.isEmpty()) {
      write(missing);
      read();
    }
  }

  /** Returns, for each set that has run, the names of the shelves in which records wait. */
  Map<String, List<String>> sets() {
    Map<String, List<String>> shelves = new HashMap<>();
    sets.forEach(
        (set, names) -> shelves.put(set, names.isEmpty() ? List.of() : List.of(names.split(" "))));
    return shelves;
  }

  void recordSets(Map<String, List<String>> current, Collection<String> removed) {
    Map<String, @Nullable String> changes = new HashMap<>();
    current.forEach(
        (set, shelves) -> {
          if (!String.join(" ", shelves).equals(sets.get(set))) {
            changes.put(SET + set, String.join(" ", shelves));
          }
        });
    removed.forEach(set -> changes.put(SET + set, null));
    write(changes);
  }

  private void write(Map<String, @Nullable String> records) {
    List<Future<?>> writes = new ArrayList<>();
    records.forEach(
        (key, value) ->
            writes.add(
                writer.send(
                    new ProducerRecord<>(
                        partition.topic(),
                        key.getBytes(UTF_8),
                        value == null ? null : value.getBytes(UTF_8)))));
    writes.forEach(write -> clients.get("write to " + partition.topic(), write));
  }

  private void read() {
    clients.read(
        List.of(partition),
        Map.of(),
        record -> {
          String key = new String(record.key(), UTF_8);
          if (record.value() == null) {
            sets.remove(key.substring(SET.length()));
          } else if (key.startsWith(FACT)) {
            String name = key.substring(FACT.length(), key.lastIndexOf('/'));
            facts.putIfAbsent(name, new String(record.value(), UTF_8));
          } else if (key.startsWith(SET)) {
            sets.put(key.substring(SET.length()), new String(record.value(), UTF_8));
          }
          return true;
        });
  }
}
