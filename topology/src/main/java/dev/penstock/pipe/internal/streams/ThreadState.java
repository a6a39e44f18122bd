package dev.penstock.pipe.internal.streams;

import dev.penstock.pipe.internal.task.SetProcessor;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one stream thread's consumer, producer and processors know of each other. */
final class ThreadState {
  /** By partition. */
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
