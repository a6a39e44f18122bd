package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.internal.graph.OffThread;
import java.util.concurrent.Executor;

/** The threads and the timer that calls run on. */
public interface Workers {
  Executor executor(OffThread.Threads need);

  /** Runs a short action after a delay, and returns what cancels it. */
  Runnable after(long millis, Runnable action);

  long now();
}
