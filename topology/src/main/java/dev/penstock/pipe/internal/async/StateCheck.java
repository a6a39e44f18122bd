package dev.penstock.pipe.internal.async;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Bytes;

/** Refuses an edited topology that would leave the state of the running application behind. */
final class StateCheck {
  private static final Pattern NUMBER = Pattern.compile("\\d{10}");
  private static final String STEP_CHANGELOG = StepDefinition.STORE_SUFFIX + "-changelog";

  private final KafkaClients clients;
  private final String prefix;
  private final Set<String> needed;

  /** The application's topics in Kafka, without their prefix. */
  private final Set<String> existing = new TreeSet<>();

  StateCheck(
      KafkaClients clients, String application, TopologyMap topology, Set<String> allTopics) {
    this.clients = clients;
    this.prefix = application + "-";
    this.needed = topology.internalTopics();
    for (String topic : allTopics) {
      if (topic.startsWith(prefix)) {
        existing.add(topic.substring(prefix.length()));
      }
    }
  }

  void run() {
    for (String unused : existing) {
      if (!needed.contains(unused)) {
        refuseIfRenumbered(unused);
        if (unused.endsWith(STEP_CHANGELOG)) {
          refuseIfCallsWait(unused);
        }
      }
    }
  }

  /**
   * A topic is taken to be renumbered if the topology needs a new one whose name differs only in
   * its number.
   */
  private void refuseIfRenumbered(String unused) {
    String shape = NUMBER.matcher(unused).replaceAll("#");
    for (String topic : needed) {
      if (!existing.contains(topic) && NUMBER.matcher(topic).replaceAll("#").equals(shape)) {
        throw new PipelineException(
            "Kafka has the topic %s%s, but this topology would use %s%s, so its state would be lost. Kafka Streams numbers what you have not named, and counts each operator. If you removed an operator, put mapValues(value -> value) in its place. If you added one, add it after all the others are built, or give the store its earlier name. To give the state up, delete the first topic"
                .formatted(prefix, unused, prefix, topic));
      }
    }
  }

  private void refuseIfCallsWait(String changelog) {
    String step = changelog.substring(0, changelog.length() - STEP_CHANGELOG.length());
    // Another application's id may begin with this one's, but then its keys name another step.
    byte[] pending = new PrefixedStore(step + "." + StoreKind.PENDING).prefix();
    Set<Map.Entry<Integer, Bytes>> waiting = new HashSet<>();
    clients.read(
        clients.partitions(prefix + changelog),
        Map.of(),
        record -> {
          if (record.key() != null && PrefixedStore.hasPrefix(record.key(), pending)) {
            Map.Entry<Integer, Bytes> call =
                Map.entry(record.partition(), Bytes.wrap(record.key()));
            waiting.remove(call);
            if (record.value() != null) {
              waiting.add(call);
            }
          }
          return true;
        });
    if (!waiting.isEmpty()) {
      throw new PipelineException(
          "The topology no longer has the async step '%s', in which records wait: %d. Keep its name, or run the earlier version until they are done. To give them up, delete the topic %s%s"
              .formatted(step, waiting.size(), prefix, changelog));
    }
  }
}
