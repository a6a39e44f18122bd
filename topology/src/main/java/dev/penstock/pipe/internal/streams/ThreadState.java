package dev.penstock.pipe.internal.streams;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The state that one stream thread's consumer, producer and processors share. Only that thread uses
 * it.
 */
public final class ThreadState<T extends GatedTask> {
  public final List<T> tasks = new ArrayList<>();

  @Nullable GatedConsumer<T> consumer;

  final CommitPace pace;

  /**
   * Is told where each changelog partition that a transaction wrote to ends, just before its
   * commit.
   */
  final ObjLongConsumer<TopicPartition> committing;

  public ThreadState() {
    this(new CommitPace(Duration.ZERO, () -> false), (partition, end) -> {});
  }

  ThreadState(CommitPace pace, ObjLongConsumer<TopicPartition> committing) {
    this.pace = pace;
    this.committing = committing;
  }
}
