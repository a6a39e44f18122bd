package dev.penstock.pipe.internal.graph;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One pipe in the graph. It does not change once the graph is sealed. */
public final class Stage {
  static final int NEVER = Integer.MAX_VALUE;

  private final String name;
  private final PipeSet set;
  private final Operation operation;
  private final List<Stage> next = new ArrayList<>();

  /** Stages from here to the nearest merge or outlet. */
  int distanceToReport = NEVER;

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

  /** Returns the next stage on the shortest way to a merge or an outlet, which has no cycle. */
  public Optional<Stage> nextTowardsReport() {
    return next.stream()
        .filter(Stage::awaited)
        .min(Comparator.comparingInt(stage -> stage.distanceToReport));
  }

  /** Returns whether the user named this stage, so that it shows in descriptions and metrics. */
  public boolean named() {
    return name.indexOf(':') < 0;
  }
}
