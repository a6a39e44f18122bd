package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.step.Step;
import dev.penstock.schemas.pipe.StepOrigin;

/**
 * A pipe at which steps begin. It can run such a step again from its stored origin, as a replay
 * needs.
 */
public interface Resumable {
  /** Runs a step from its origin, which holds the record that began it. */
  void resume(StepOrigin origin, Step step) throws Exception;

  /** Returns the origin to put in a dead letter. A pipe may keep a large value apart from it. */
  default StepOrigin keepForDeadLetter(StepOrigin origin, Step step) {
    return origin;
  }

  /**
   * Undoes {@link #keepForDeadLetter} for a letter that is replayed, and returns the whole origin.
   */
  default StepOrigin takeForReplay(StepOrigin origin, Step step) {
    return origin;
  }

  /** Deletes whatever the pipe has stored for a dead letter that is discarded. */
  default void discard(StepOrigin origin, Step step) {}
}
