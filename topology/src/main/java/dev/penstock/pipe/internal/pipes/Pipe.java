package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.kinds.PipeDefinition;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Step;

/** One running pipe, in one partition. */
public interface Pipe {
  void accept(Object value, Envelope envelope, Step step) throws Exception;

  /**
   * Takes a tombstone, which belongs to no job or split. See {@link
   * PipeDefinition#takesTombstones}.
   */
  default void tombstone(Envelope envelope, Step step) throws Exception {
    throw new IllegalArgumentException("The pipe " + PipeDefinition.NO_TOMBSTONES);
  }

  /**
   * Takes a report, and passes it on towards the merge or outlet that waits for it.
   *
   * <p>A <i>report</i> is a record with no value. It stands in for a record that was filtered out
   * or failed, or for a split that had no parts. Without it, a merge would wait for that record
   * until its deadline, and a job would never end. Its lineage says which of these happened.
   */
  void report(Envelope envelope, Step step);
}
