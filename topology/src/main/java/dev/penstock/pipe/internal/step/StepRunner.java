package dev.penstock.pipe.internal.step;

import java.util.function.Consumer;

/** Runs the steps of one partition. */
public interface StepRunner {
  /**
   * Runs a step, or makes a dead letter of it.
   *
   * @return false if a serde's service is unavailable; nothing has changed then, and the partition
   *     waits before it tries again
   */
  boolean run(Trigger trigger);

  /** Changes state in a way that runs no user code, and so cannot fail. */
  void maintain(Consumer<Step> change);
}
