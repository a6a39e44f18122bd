package dev.penstock.pipe.internal.deploy;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.kinds.PipeStore;
import dev.penstock.pipe.internal.registry.Registry;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.task.SetTopology;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks one set against its last deployment. The manifest shows whether a store or a schema has
 * changed in a risky way. Only then are the set's topics read, to see whether any data is affected.
 */
final class SetChange {
  private static final Logger LOG = LoggerFactory.getLogger(SetChange.class);

  private final DeploymentCheck check;
  private final Graph graph;
  private final String storedName;
  private final DeployedSet before;

  /** The stores that the set has now, by their stored names. */
  private final Map<String, PipeStore> stores = new HashMap<>();

  /** The checks of those stores that may hold values in a schema which cannot be read. */
  private final Map<String, SchemaCheck> doubtfulStores = new HashMap<>();

  private record Entry(int partition, Bytes key) {}

  SetChange(DeploymentCheck check, Graph graph, String storedName, DeployedSet before) {
    this.check = check;
    this.graph = graph;
    this.storedName = storedName;
    this.before = before;
  }

  /**
   * Checks a set that the pipeline no longer has. It may have been renamed to one of the added
   * sets.
   */
  void checkRemoval(List<PipeSet> added) {
    Map<TopicPartition, Long> offsets = committedOffsets();
    for (PipeSet set : added) {
      String topic = set.inputTopic(check.namespace);
      if (set.input() instanceof Input.FromTopic from
          && from.topic().startPosition().isEmpty()
          && (before.input().equals(topic)
              || offsets.keySet().stream()
                  .map(TopicPartition::topic)
                  .anyMatch(set.inputTopics(check.namespace)))) {
        throw refusal(
            "no longer has set '%s', and the new set '%s' reads the same topic, so it would not go on where that one stopped. If it was renamed, add formerly(\"%s\") after from(...). Otherwise give the topic a start position with startingAt(...)",
            storedName, set.name(), storedName);
      }
    }
    if (graph.abandons(storedName)) {
      return;
    }
    requireNoLiveUser();
    readUnread(
        check.topics.partitions(Names.input(check.namespace, graph.name(), storedName)),
        record -> {
          throw refusal(
              "no longer has set '%s', whose input has unread records. %s",
              storedName, remedy(storedName));
        });
    checkChangelog();
    checkDslState(Set.of());
  }

  /** Checks a set that is new or still there, and returns what to record of it. */
  DeployedSet checkUpdate(PipeSet set) {
    SortedMap<String, SortedSet<Long>> schemas = new TreeMap<>();
    for (PipeStore store : set.stores(check.namespace)) {
      String name = store.prefixedStore().name();
      stores.put(name, store);
      Set<Long> earlier = before.stores().getOrDefault(name, new TreeSet<>());
      Optional<SchemaCheck> avro = SchemaCheck.of(store.serde(), check.manifest);
      SortedSet<Long> readable =
          avro.map(schema -> schema.readable(earlier)).orElseGet(TreeSet::new);
      schemas.put(name, readable);
      avro.filter(unused -> before.ranFormat1() || !readable.containsAll(earlier))
          .ifPresent(schema -> doubtfulStores.put(name, schema));
    }
    if (before.ranFormat1()) {
      LOG.info("Checking the stores of {}, once, to upgrade it from format 1", set);
      checkChangelog();
    } else if (!doubtfulStores.isEmpty()
        || before.stores().keySet().stream().anyMatch(this::isLeftBehind)) {
      requireNoLiveUser();
      checkChangelog();
    }
    Set<String> dslTopics = SetTopology.dslTopics(set, check.namespace);
    checkDslState(dslTopics);
    return new DeployedSet(
        set.inputTopic(check.namespace), checkInputSchemas(set), schemas, dslTopics);
  }

  /** Refuses to leave behind a store of the user's DSL code, or records on their way to one. */
  private void checkDslState(Set<String> current) {
    String prefix = Names.application(check.namespace, graph.name(), storedName) + "-";
    for (String topic : new TreeSet<>(before.dslTopics())) {
      String name = topic.substring(0, topic.lastIndexOf('-'));
      if (current.contains(topic) || graph.abandons(name)) {
        continue;
      }
      PipelineException refusal =
          topic.endsWith("-changelog")
              ? refusal(
                  "no longer has the store '%s' in the viaStream code of set '%s', so its state would be lost. Kafka Streams renumbers unnamed stores when that code is edited. Keep the store with Materialized.as(\"%s\"), or give it up with abandon(\"%s\") on the pipeline",
                  name, storedName, name, name)
              : refusal(
                  "no longer has the repartition topic '%s' in the viaStream code of set '%s', and records wait in it or an instance still writes to it. Let the earlier version drain it, and stop that version first",
                  topic, storedName);
      readUnread(
          check.topics.partitions(prefix + topic),
          record -> {
            throw refusal;
          });
      if (check
          .findLive(heartbeat -> Registry.setId(heartbeat).equals(graph.name() + "." + storedName))
          .isPresent()) {
        throw refusal;
      }
    }
  }

  /**
   * Refuses to start while another instance still writes to a store that is at risk, because it
   * could add to that store after the check.
   */
  private void requireNoLiveUser() {
    Predicate<String> atRisk = store -> isLeftBehind(store) || doubtfulStores.containsKey(store);
    check
        .findLive(
            heartbeat ->
                Registry.setId(heartbeat).equals(graph.name() + "." + storedName)
                    && heartbeat.getStores().stream().anyMatch(atRisk))
        .ifPresent(
            heartbeat -> {
              String store =
                  heartbeat.getStores().stream().filter(atRisk).findFirst().orElseThrow();
              if (isLeftBehind(store)) {
                throw refusal(
                    "no longer has %s, but the instance '%s' still runs it and could add to it. If it was renamed, add %s. Otherwise stop the instances of the earlier version first",
                    describe(store), heartbeat.getInstance(), formerly(store));
              }
              String problem =
                  requireNonNull(before.stores().get(store)).stream()
                      .flatMap(
                          schema ->
                              requireNonNull(doubtfulStores.get(store)).problem(schema).stream())
                      .findFirst()
                      .orElseThrow();
              throw refusal(
                  "cannot read what the instance '%s' writes to %s: %s",
                  heartbeat.getInstance(), describe(store), problem);
            });
  }

  /** Looks for live entries in stores that are gone, and for values that cannot be read. */
  private void checkChangelog() {
    SortedMap<String, Set<Entry>> leftBehind = new TreeMap<>();
    Map<Entry, String> unreadable = new HashMap<>();
    Map<String, Boolean> isGone = new HashMap<>();
    check.clients.read(
        check.topics.partitions(Names.changelog(check.namespace, graph.name(), storedName)),
        Map.of(),
        record -> {
          String store = PrefixedStore.nameIn(record.key());
          Entry entry = new Entry(record.partition(), Bytes.wrap(record.key()));
          if (store != null && isGone.computeIfAbsent(store, this::isLeftBehind)) {
            Set<Entry> live = leftBehind.computeIfAbsent(store, unused -> new HashSet<>());
            live.remove(entry);
            if (record.value() != null) {
              live.add(entry);
            }
          } else if (store != null && doubtfulStores.containsKey(store)) {
            unreadable.compute(
                entry,
                (unused, earlier) ->
                    record.value() == null ? null : problemOf(store, record.value()).orElse(null));
          }
          return true;
        });
    leftBehind.forEach(
        (store, live) -> {
          if (!live.isEmpty()) {
            refuseToLeave(store, live.size());
          }
        });
    unreadable.values().stream()
        .findAny()
        .ifPresent(
            problem -> {
              throw refusal("%s", problem);
            });
  }

  private Optional<String> problemOf(String store, byte[] stored) {
    return SchemaCheck.fingerprintOf(requireNonNull(stores.get(store)).userValue().apply(stored))
        .flatMap(requireNonNull(doubtfulStores.get(store))::problem)
        .map(problem -> "cannot read what is stored in %s: %s".formatted(describe(store), problem));
  }

  private void refuseToLeave(String store, int entries) {
    Optional<String> work = StoreKind.of(store).flatMap(StoreKind::work);
    if (work.isPresent()) {
      throw refusal(
          "no longer has %s, in which %d %s as %s. %s",
          describe(store),
          entries,
          entries == 1 ? "record waits" : "records wait",
          work.get(),
          remedy(store));
    }
    PipelineException refusal =
        refusal(
            "no longer has %s, which has %d %s. If it was renamed, add %s. To give its data up, call abandon(\"%s\") on the pipeline",
            describe(store), entries, entries == 1 ? "entry" : "entries", formerly(store), store);
    if (!before.ranFormat1()) {
      throw refusal;
    }
    // Format 1 let a store be removed, perhaps long ago, and such a pipeline must still start.
    LOG.warn("{}", refusal.getMessage());
  }

  /** Returns the schemas that unread input may have, once it is sure that they can all be read. */
  private SortedSet<Long> checkInputSchemas(PipeSet set) {
    Optional<SchemaCheck> avro = SchemaCheck.of(set.input().serde(), check.manifest);
    SortedSet<Long> readable =
        avro.map(schema -> schema.readable(before.inputSchemas())).orElseGet(TreeSet::new);
    if (avro.isPresent() && !readable.containsAll(before.inputSchemas())) {
      readUnread(
          check.topics.inputPartitions(set, check.namespace),
          record ->
              SchemaCheck.fingerprintOf(Codec.bufferOrNull(record.value()))
                  .filter(fingerprint -> before.inputSchemas().contains(fingerprint))
                  .flatMap(avro.get()::problem)
                  .ifPresent(
                      problem -> {
                        throw refusal(
                            "cannot read the records that wait for set '%s': %s",
                            set.name(), problem);
                      }));
    }
    return readable;
  }

  private void readUnread(
      List<TopicPartition> partitions, Consumer<ConsumerRecord<byte[], byte[]>> visitor) {

    Map<TopicPartition, Long> offsets = committedOffsets();
    offsets.keySet().retainAll(partitions);
    check.clients.read(
        partitions,
        offsets,
        record -> {
          visitor.accept(record);
          return true;
        });
  }

  private Map<TopicPartition, Long> committedOffsets() {
    return check.clients.committedOffsets(
        Names.application(check.namespace, graph.name(), storedName));
  }

  /** Returns whether a store of the earlier version matters, and nothing would read it any more. */
  private boolean isLeftBehind(String store) {
    Optional<StoreKind> kind = StoreKind.of(store);
    boolean stillRead =
        stores.containsKey(store)
            || (!stores.isEmpty() && kind.equals(Optional.of(StoreKind.STALLED)));
    return !stillRead
        && !graph.abandons(ownerOf(store))
        && kind.map(known -> known.work().isPresent()).orElse(true);
  }

  private String describe(String store) {
    String owner = ownerOf(store);
    if (stores.isEmpty()) {
      return owner.equals(storedName)
          ? "set '" + storedName + "'"
          : "set '%s' with its %s '%s'"
              .formatted(storedName, owner.equals(store) ? "store" : "pipe", owner);
    }
    return "%s '%s' of set '%s'"
        .formatted(owner.equals(store) ? "store" : "pipe", owner, storedName);
  }

  private String remedy(String store) {
    return "If it was renamed, add %s. Otherwise run the earlier version until that work is done, or give the work up with abandon(\"%s\") on the pipeline"
        .formatted(formerly(store), stores.isEmpty() ? storedName : ownerOf(store));
  }

  private String formerly(String store) {
    if (stores.isEmpty()) {
      return "formerly(\"" + storedName + "\")";
    }
    return "formerly(%s\"%s\")"
        .formatted(ownerOf(store).equals(store) ? "store, " : "", ownerOf(store));
  }

  /** Returns the pipe of one of the library's stores, or the name of a user's store. */
  private static String ownerOf(String store) {
    return store.replaceFirst("\\..*", "");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the library's class path.
  private PipelineException refusal(String format, Object... arguments) {
    return new PipelineException("Pipeline '" + graph.name() + "' " + format.formatted(arguments));
  }
}
