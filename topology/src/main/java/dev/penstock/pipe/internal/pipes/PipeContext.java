package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.state.DueQueue;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.StepRunner;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.StepOrigin;
import java.util.List;

/**
 * What one pipe in one partition works with.
 *
 * @param next the pipes that take its output
 * @param downstream the pipes after it in its set that hold work of their own
 */
public record PipeContext(
    SetContext set,
    PipeNode node,
    int partition,
    TaskState state,
    StepRunner steps,
    Outputs next,
    List<ScheduledWork> downstream) {
  public String namespace() {
    return set.namespace();
  }

  PrefixedStore store(StoreKind kind) {
    return node.store(kind);
  }

  DueQueue dueQueue(StoreKind kind) {
    return state.dueQueue(store(kind));
  }

  PipeMeters meters() {
    return set.meters().of(node.name());
  }

  /** Returns whether a later pipe is full. Work that would add to that pipe must wait. */
  boolean downstreamFull() {
    for (ScheduledWork work : downstream) {
      if (work.full()) {
        return true;
      }
    }
    return false;
  }

  /** Returns the origin of a step that begins at this pipe. */
  StepOrigin origin(OriginKind kind, HeldRecord held) {
    return new StepOrigin(kind, node.storedName(), held);
  }
}
