package dev.penstock.pipe.internal.pipes;

/** A pipe with work of its own, apart from its input. */
public interface ScheduledWork {
  /**
   * The times that a pipe goes by.
   *
   * @param caughtUp when the partition last had read all of its input
   */
  record Times(long now, long caughtUp) {}

  /** Rebuilds from the store what the pipe keeps on the heap. */
  default void load() {}

  /** Returns when it next has something to do. */
  long wakeAt(Times times);

  /** Does a little of what is due. */
  void work(Times times);

  /** Returns whether it should get no more input for now. */
  default boolean full() {
    return false;
  }

  /** Returns whether another thread may give it something to do at any moment. */
  default boolean expecting() {
    return false;
  }

  default void close() {}
}
