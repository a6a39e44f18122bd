package dev.penstock.pipe.internal.streams;

import dev.penstock.pipe.internal.task.SetProcessor;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.jspecify.annotations.Nullable;

/** What one stream thread's consumer, producer and processors know of each other. */
final class ThreadState {
  private static final int RECORDS_PER_MILLI_OF_GAP = 5;

  /** By partition. */
  final Map<Integer, SetProcessor> processors = new HashMap<>();

  @Nullable Consumer<byte[], byte[]> consumer;

  /** Records sent in the open transaction. */
  int uncommitted;

  private long nextCommit;

  /**
   * Notes a commit. The next may come at once after a small transaction, for low latency; after a
   * large one it waits, so that a busy set does not spend its time committing.
   */
  void committed(long now) {
    nextCommit =
        now + Math.min(StreamsSettings.COMMIT_MILLIS, uncommitted / RECORDS_PER_MILLI_OF_GAP);
    uncommitted = 0;
  }

  /** Returns when the open transaction should end, if no more input waits. */
  long commitAt() {
    return uncommitted == 0 ? Long.MAX_VALUE : nextCommit;
  }

  /** Streams ignores the request during a rebalance, so it is not repeated at once. */
  void requestCommit(long now) {
    nextCommit = now + 5;
    processors.values().forEach(SetProcessor::requestCommit);
  }
}
