package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.state.DueQueue;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.StepRunner;

/** Where one pipe stands: its stage, its partition and the pipes after it. */
record PipeContext(
    SetContext context,
    PipeNode node,
    int partition,
    TaskState state,
    StepRunner steps,
    Outputs next) {

  String name() {
    return node.name();
  }

  PrefixedStore prefixed(String role) {
    return PrefixedStore.of(name(), role);
  }

  DueQueue dueQueue(String role) {
    return new DueQueue(prefixed(role), state);
  }

  PipeMeters meters() {
    return context.meters().of(name());
  }
}
