package dev.penstock.pipe.internal.step;

import dev.penstock.schemas.pipe.StepOrigin;

/** Something that begins a step. */
public interface Trigger {
  /** Returns the step's id, which is the same each time that the step runs. */
  String id();

  /**
   * Removes the trigger, such as a timer, from the store. This takes effect whether the step
   * succeeds or becomes a dead letter.
   */
  default void consume(Step step) {}

  void run(Step step) throws Exception;

  /**
   * Returns the step's <i>origin</i>, which is the pipe and the record that began it. A dead letter
   * keeps this, so that the step can run again.
   */
  StepOrigin origin();

  default int attempts() {
    return 1;
  }
}
