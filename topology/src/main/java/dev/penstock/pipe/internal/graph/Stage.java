package dev.penstock.pipe.internal.graph;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pipe in the graph. It does not change once the graph is sealed. */
public final class Stage {
  static final int NEVER = Integer.MAX_VALUE;

  private final String name;
  private final PipeSet set;
  private final Operation operation;
  private final List<Stage> next = new ArrayList<>();

  /** Stages from here to the nearest merge or outlet. */
  int distanceToReport = NEVER;

  /** That merge or outlet. */
  @Nullable Stage reportsTo;

  Stage(String name, PipeSet set, Operation operation) {
    this.name = name;
    this.set = set;
    this.operation = operation;
  }

  public String name() {
    return name;
  }

  public PipeSet set() {
    return set;
  }

  public Operation operation() {
    return operation;
  }

  /** Returns the stages of the same set that take this one's output. */
  public List<Stage> next() {
    return next;
  }

  /** Returns whether a merge or an outlet waits for what enters this stage. */
  public boolean awaited() {
    return distanceToReport != NEVER;
  }

  /** Returns, for each merge or outlet that waits behind this stage, the shortest way to it. */
  public Collection<Stage> waysOfReports() {
    Map<Stage, Stage> ways = new LinkedHashMap<>();
    next.stream()
        .filter(Stage::awaited)
        .sorted(Comparator.comparingInt(stage -> stage.distanceToReport))
        .forEach(stage -> ways.putIfAbsent(stage.reportsTo, stage));
    return ways.values();
  }

  /** Returns how many of the next stages lead to the same merge or outlet as this one of them. */
  public int waysToSameReport(Stage follower) {
    return follower.awaited()
        ? (int) next.stream().filter(stage -> stage.reportsTo == follower.reportsTo).count()
        : 1;
  }

  /** Returns whether the user named this stage, so that it shows in descriptions and metrics. */
  public boolean named() {
    return name.indexOf(':') < 0;
  }
}
