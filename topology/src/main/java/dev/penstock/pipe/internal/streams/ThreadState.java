package dev.penstock.pipe.internal.streams;

import dev.penstock.pipe.internal.task.SetProcessor;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state that one stream thread's consumer, producer and processors share. Only that thread uses
 * it.
 */
final class ThreadState {
  /** The processor of each partition that this thread owns. */
  final Map<Integer, SetProcessor> processors = new HashMap<>();

  @Nullable GatedConsumer consumer;

  final CommitPace pace = new CommitPace();

  /** Asks Streams to commit if it is time, and returns whether it did. */
  boolean commitIfDue(boolean busy, long now) {
    if (now < pace.dueAt(busy)) {
      return false;
    }
    pace.requested(now);
    processors.values().forEach(SetProcessor::requestCommit);
    return true;
  }
}
