package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.kinds.PipeDefinition;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pipe in the graph. It does not change once the graph is sealed. */
public final class PipeNode {
  static final int NEVER = Integer.MAX_VALUE;

  private final String name;
  private final PipeSet set;
  private final PipeDefinition definition;
  private final List<PipeNode> next = new ArrayList<>();

  /** How many pipes lie between this one and the nearest merge or outlet. */
  int distanceToReport = NEVER;

  /** The nearest merge or outlet after this pipe, if there is one. */
  @Nullable PipeNode reportsTo;

  String storedName;

  /** Whether the user has said that the pipe need not see all the records of a key. */
  boolean perPartition;

  /** One way in which records reach the pipe, as the build checks found it. */
  @Nullable Arrival arrival;

  PipeNode(String name, PipeSet set, PipeDefinition definition) {
    this.name = name;
    this.set = set;
    this.definition = definition;
    this.storedName = name;
  }

  public String name() {
    return name;
  }

  /** Returns {@code <pipeline>.<name>}. */
  public String fullName() {
    return set.pipeline() + "." + name;
  }

  public PipeSet set() {
    return set;
  }

  public PipeDefinition definition() {
    return definition;
  }

  /**
   * Returns the name that Kafka and the stores know this pipe by, which a rename leaves as it was.
   */
  public String storedName() {
    return storedName;
  }

  /** Returns one of the stores that the library keeps for this pipe. */
  public PrefixedStore store(StoreKind kind) {
    return new PrefixedStore(storedName + "." + kind);
  }

  public PipelineException mistake(String problem) {
    return set.graph().mistake(name, problem);
  }

  /** Returns the pipes of the same set that take this one's output. */
  public List<PipeNode> next() {
    return next;
  }

  /** Returns whether a merge or an outlet waits for what enters this pipe. */
  public boolean awaited() {
    return distanceToReport != NEVER;
  }

  /**
   * Returns the next pipes that a report is passed to. For each merge or outlet further on, that is
   * the one on the shortest path to it.
   */
  public Collection<PipeNode> reportPaths() {
    Map<PipeNode, PipeNode> ways = new LinkedHashMap<>();
    next.stream()
        .filter(PipeNode::awaited)
        .sorted(Comparator.comparingInt(node -> node.distanceToReport))
        .forEach(node -> ways.putIfAbsent(node.reportsTo, node));
    return ways.values();
  }

  /**
   * Returns how many of the next pipes lead to the same merge or outlet as {@code follower} does.
   */
  public int pathsToSameMerge(PipeNode follower) {
    return follower.awaited()
        ? (int) next.stream().filter(node -> node.reportsTo == follower.reportsTo).count()
        : 1;
  }

  /** Returns whether the user named this pipe, so that it shows in descriptions and metrics. */
  public boolean named() {
    return name.indexOf(':') < 0;
  }
}
