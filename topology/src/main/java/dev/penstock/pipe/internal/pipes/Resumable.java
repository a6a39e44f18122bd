package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.step.Step;
import dev.penstock.schemas.pipe.StepOrigin;

/** A pipe at which steps begin. */
public interface Resumable {
  /** Runs a step from what was kept of it. */
  void resume(StepOrigin origin, Step step) throws Exception;

  /** Frees what a dead letter was keeping alive. */
  default void discard(StepOrigin origin, Step step) {}
}
