package dev.penstock.pipe.internal.step;

import dev.penstock.schemas.pipe.StepOrigin;

/** Something that begins a step. */
public interface Trigger {
  /** Names the step, the same each time that it runs. */
  String id();

  /** Uses the trigger up. This takes effect whether the step succeeds or becomes a dead letter. */
  default void consume(Step step) {}

  void run(Step step) throws Exception;

  /** Returns what a dead letter must keep. */
  StepOrigin origin();

  default int attempts() {
    return 1;
  }
}
