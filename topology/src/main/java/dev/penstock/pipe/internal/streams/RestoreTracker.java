package dev.penstock.pipe.internal.streams;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StandbyUpdateListener;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.apache.kafka.streams.processor.TaskId;

/** Follows which partitions of a set are being restored or kept as standbys. Thread-safe. */
final class RestoreTracker implements StateRestoreListener, StandbyUpdateListener {
  final Set<Integer> restoring = ConcurrentHashMap.newKeySet();
  final Set<Integer> standbys = ConcurrentHashMap.newKeySet();
  private final LongAdder restored;

  RestoreTracker(LongAdder restored) {
    this.restored = restored;
  }

  @Override
  public void onRestoreStart(TopicPartition partition, String store, long start, long end) {
    restoring.add(partition.partition());
  }

  @Override
  public void onBatchRestored(TopicPartition partition, String store, long end, long count) {
    restored.add(count);
  }

  @Override
  public void onRestoreEnd(TopicPartition partition, String store, long total) {
    restoring.remove(partition.partition());
  }

  @Override
  public void onRestoreSuspended(TopicPartition partition, String store, long total) {
    restoring.remove(partition.partition());
  }

  @Override
  public void onUpdateStart(TopicPartition partition, String store, long start) {
    standbys.add(partition.partition());
  }

  @Override
  public void onBatchLoaded(
      TopicPartition partition, String store, TaskId task, long end, long size, long head) {
    // These records do not count as restored, because nothing waits for a standby.
  }

  @Override
  public void onUpdateSuspended(
      TopicPartition partition, String store, long offset, long head, SuspendReason reason) {
    // A standby that is promoted to owner goes on giving stale answers until its task runs.
    if (reason != SuspendReason.PROMOTED) {
      standbys.remove(partition.partition());
    }
  }
}
