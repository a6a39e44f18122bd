package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.Topic;
import dev.penstock.pipe.View;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.pipe.internal.kinds.PipeDefinition;
import dev.penstock.pipe.internal.kinds.SendDefinition;
import dev.penstock.pipe.internal.kinds.SourceDefinition;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sets and pipes of one pipeline. One thread builds it, and any thread may read it once it is
 * sealed.
 */
public final class Graph {

  private final String name;
  private final Map<String, PipeSet> sets = new LinkedHashMap<>();
  private final Map<String, PipeNode> nodes = new LinkedHashMap<>();
  private final Map<String, StoreUse> stores = new HashMap<>();
  private final Map<String, String> firstStoreNames = new HashMap<>();
  private final Set<String> abandoned = new HashSet<>();
  private final Map<String, View<?, ?, ?>> views = new LinkedHashMap<>();
  private @Nullable Duration deadLetterRetention;
  private List<String> warnings = List.of();
  private boolean sealed;

  private record StoreUse(Store<?> store, PipeSet set) {}

  public Graph(String name) {
    this.name = name;
  }

  /** Returns a pipe that runs by itself, as an async step does. It is the only pipe of its set. */
  public static PipeNode standalone(String application, String name, CallDefinition<?, ?> call) {
    Graph graph = new Graph(application);
    PipeSet set = new PipeSet(graph, name, new Input.FromTopic(Topic.existing(name, call.serde())));
    return graph.register(new PipeNode(name, set, call));
  }

  /** Returns the sets of all these pipelines. */
  public static List<PipeSet> setsOf(List<Graph> graphs) {
    return graphs.stream().flatMap(graph -> graph.sets().stream()).toList();
  }

  public String name() {
    return name;
  }

  public Collection<PipeSet> sets() {
    return sets.values();
  }

  public Collection<PipeNode> nodes() {
    return nodes.values();
  }

  /** Returns the pipe that stored records know by this name. */
  public Optional<PipeNode> storedAs(String storedName) {
    return nodes().stream().filter(node -> node.storedName().equals(storedName)).findFirst();
  }

  public List<PipeNode> ofKind(String kind) {
    return nodes().stream().filter(node -> node.definition().kind().equals(kind)).toList();
  }

  /** Returns the name that a store's entries are kept under, which a rename leaves as it was. */
  public String storedName(Store<?> store) {
    return firstStoreNames.getOrDefault(store.name(), store.name());
  }

  /** Returns whether the user has given up what a pipe, set or store of this name left behind. */
  public boolean abandons(String formerName) {
    return abandoned.contains(formerName);
  }

  /** Returns a warning for each pipe that can give wrong results on more than one partition. */
  public List<String> warnings() {
    return warnings;
  }

  /** Returns the Kafka topic behind a target. A renamed exchange keeps its first topic. */
  public String topicOf(Target<?> target, String namespace) {
    return readerOf(target)
        .map(set -> set.inputTopic(namespace))
        .orElseGet(() -> target.topicIn(namespace));
  }

  public Collection<View<?, ?, ?>> views() {
    return views.values();
  }

  /** Returns the set whose pipes use a store. It is known once the graph is sealed. */
  public Optional<PipeSet> setOf(Store<?> store) {
    return Optional.ofNullable(stores.get(storedName(store))).map(StoreUse::set);
  }

  /**
   * Returns how long dead letters are kept, unless that is until they are replayed or discarded.
   */
  public Optional<Duration> deadLetterRetention() {
    return Optional.ofNullable(deadLetterRetention);
  }

  public Optional<PipeSet> inlet() {
    return sets().stream().filter(set -> set.input() instanceof Input.Inlet).findFirst();
  }

  /** Returns the set of this pipeline that reads what is sent to {@code target}. */
  public Optional<PipeSet> readerOf(Target<?> target) {
    return target instanceof Exchange<?> exchange && exchange.pipeline().equals(name)
        ? Optional.ofNullable(sets.get(exchange.name()))
            .filter(set -> set.input() instanceof Input.FromExchange)
        : Optional.empty();
  }

  /** Adds a set, and returns its source. */
  public PipeNode begin(String setName, Input input) {
    PipeSet set = new PipeSet(this, Names.check("set", setName), input);
    PipeNode source = register(new PipeNode(setName, set, new SourceDefinition(input)));
    sets.put(setName, set);
    return source;
  }

  public PipeNode add(PipeNode after, String pipeName, PipeDefinition definition) {
    return link(after, new PipeNode(Names.check("pipe", pipeName), after.set(), definition));
  }

  /**
   * Adds a pipe that the user has not named. It holds no state, and takes its name from the pipe
   * before it.
   */
  public PipeNode addUnnamed(PipeNode after, String role, PipeDefinition definition) {
    return link(after, new PipeNode(after.name() + ":" + role, after.set(), definition));
  }

  public void storeUnder(PipeNode node, String firstName) {
    requireOpen(node.name());
    if (!node.named()) {
      throw node.mistake("is an arm of a branch, which has no name to change");
    }
    if (node.definition() instanceof SourceDefinition source
        && source.input() instanceof Input.FromExchange from
        && from.shared()) {
      throw node.mistake("is a shared exchange, which others find by its name: keep the name");
    }
    node.storedName = Names.check("former pipe", firstName);
  }

  public void storeUnder(Store<?> store, String firstName) {
    requireOpen(store.name());
    firstStoreNames.put(store.name(), Names.check("former store", firstName));
  }

  public void markPerPartition(PipeNode node) {
    requireOpen(node.name());
    node.perPartition = true;
  }

  public void addView(View<?, ?, ?> view) {
    requireOpen(view.name());
    if (views.putIfAbsent(view.name(), view) != null) {
      throw mistake(view.name(), "is the name of two views");
    }
  }

  public void expireDeadLettersAfter(Duration retention) {
    requireOpen("expireDeadLettersAfter");
    deadLetterRetention = retention;
  }

  public void abandon(String formerName) {
    requireOpen(formerName);
    abandoned.add(formerName);
  }

  /** Notes that a pipe uses a store. A pipeline has one store of each name, in one set. */
  public void claimStore(PipeNode user, Store<?> store) {
    String storeName = Names.check("store", store.name());
    Names.needSerde(storeName, store.serde());
    StoreUse first =
        stores.computeIfAbsent(storedName(store), unused -> new StoreUse(store, user.set()));
    if (!first.store().equals(store)) {
      throw user.mistake("uses a second store named '" + storedName(store) + "'");
    }
    if (first.set() != user.set()) {
      throw user.mistake("uses store '" + storeName + "', which is in another set");
    }
  }

  public synchronized Graph seal() {
    if (!sealed) {
      measureDistances();
      warnings = new GraphChecks(this).run();
      sealed = true;
    }
    return this;
  }

  public PipelineException mistake(String pipe, String problem) {
    return new PipelineException("In pipeline '%s', '%s' %s".formatted(name, pipe, problem));
  }

  /**
   * Returns the pipes that a record's lineage travels to from {@code node}, also across an
   * exchange.
   */
  List<PipeNode> successors(PipeNode node) {
    return node.definition() instanceof SendDefinition<?> send
        ? readerOf(send.target()).map(PipeSet::source).stream().toList()
        : node.next();
  }

  private PipeNode link(PipeNode after, PipeNode node) {
    after.next().add(register(node));
    return node;
  }

  private void requireOpen(String pipe) {
    if (sealed) {
      throw mistake(pipe, "is added after the pipeline was built");
    }
  }

  private PipeNode register(PipeNode node) {
    requireOpen(node.name());
    if (nodes.putIfAbsent(node.name(), node) != null) {
      throw mistake(node.name(), "is the name of two pipes");
    }
    node.set().nodes().add(node);
    return node;
  }

  /**
   * Finds, for each pipe, the nearest merge or outlet after it. Reports take the shortest way
   * there.
   */
  private void measureDistances() {
    for (PipeNode node : nodes()) {
      if (node.definition().awaitsReports()) {
        node.distanceToReport = 0;
        node.reportsTo = node;
      }
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (PipeNode node : nodes()) {
        for (PipeNode next : successors(node)) {
          if (next.awaited() && next.distanceToReport + 1 < node.distanceToReport) {
            node.distanceToReport = next.distanceToReport + 1;
            node.reportsTo = next.reportsTo;
            changed = true;
          }
        }
      }
    }
  }

  /**
   * Returns the warnings that would hold if a keyed pipe emitted records under other keys. Whether
   * it does that shows only when it runs.
   */
  public List<String> warningsIfRekeyed(PipeNode keyed) {
    return new GraphChecks(this).afterRekeying(keyed);
  }
}
