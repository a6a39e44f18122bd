package dev.penstock.pipe.internal.calls;

import java.util.concurrent.Executor;

/** The threads and the timer that calls run on. */
public interface Workers {
  /** What a call needs to run on. */
  enum Threads {
    NONE,
    BLOCKING,
    CPU
  }

  Executor executor(Threads need);

  /** Runs a short action after a delay, and returns what cancels it. */
  Runnable after(long millis, Runnable action);

  long now();

  /** Returns whether the process is short of CPU time, so that work is best done in batches. */
  boolean isShortOfCpu();

  /**
   * Returns how much of {@link #now} is owed to jumps of the clock. Expiry waits that much longer.
   */
  default long clockLead() {
    return 0;
  }

  /** Returns how often {@link #now} has gone back, which outdates the due times in memory. */
  default int clockSetbacks() {
    return 0;
  }
}
