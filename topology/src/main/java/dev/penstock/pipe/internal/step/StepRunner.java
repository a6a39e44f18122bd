package dev.penstock.pipe.internal.step;

import java.util.function.Consumer;

/** Runs the steps of one partition. */
public interface StepRunner {
  /**
   * Runs a step, or makes a dead letter of it.
   *
   * @return false, with nothing changed, if a serde cannot work just now; the partition then rests
   */
  boolean run(Trigger trigger);

  /** Changes state in a way that runs no user code, and so cannot fail. */
  void maintain(Consumer<Step> change);
}
