package dev.penstock.pipe.internal.pipes;

/**
 * A pipe that also works when no input arrives, for example to fire a timer or to pass on a call's
 * result.
 */
public interface ScheduledWork {
  /**
   * The times that a pipe goes by.
   *
   * @param caughtUp a time such that the partition has read all the input that was written before
   *     it
   */
  record Times(long now, long caughtUp) {
    private static final long RECHECK_MILLIS = 20;

    /**
     * Returns when to act on a deadline that waits for all the input that was written before it.
     */
    long onceCaughtUp(long deadline) {
      return deadline <= now && deadline > caughtUp ? now + RECHECK_MILLIS : deadline;
    }
  }

  /** Rebuilds from the store what the pipe keeps on the heap. */
  default void load() {}

  /** Returns when it next has something to do. */
  long wakeAt(Times times);

  /** Does a bounded amount of the work that is due, so that other pipes get their turn. */
  void work(Times times);

  /** Returns whether the pipe holds so much that its input should be paused. */
  default boolean full() {
    return false;
  }

  /** Returns whether another thread may give it something to do at any moment. */
  default boolean expecting() {
    return false;
  }

  default void close() {}
}
