package dev.penstock.pipe.internal.streams;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state that one stream thread's consumer, producer and processors share. Only that thread uses
 * it.
 */
public final class ThreadState<T extends GatedTask> {
  public final List<T> tasks = new ArrayList<>();

  @Nullable GatedConsumer<T> consumer;

  final CommitPace pace = new CommitPace();
}
