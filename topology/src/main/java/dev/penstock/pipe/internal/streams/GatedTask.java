package dev.penstock.pipe.internal.streams;

import org.apache.kafka.common.TopicPartition;

/**
 * What a stream thread's consumer must know of a task that works between records. Stream thread
 * only.
 */
public interface GatedTask {
  boolean reads(TopicPartition partition);

  /** Returns whether the task's input should be paused. */
  boolean full();

  /** Returns when the task next has work to do, even if no input arrives. */
  long wakeAt(long now);

  /** Returns whether a call may end at any moment. */
  boolean expecting();
}
