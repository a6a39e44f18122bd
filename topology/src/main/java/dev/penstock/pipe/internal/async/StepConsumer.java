package dev.penstock.pipe.internal.async;

import dev.penstock.pipe.internal.streams.GatedConsumer;
import dev.penstock.pipe.internal.streams.ThreadState;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The consumer of a stream thread that runs async steps. It adds the {@link JoinHorizon} to the
 * gate.
 */
final class StepConsumer extends GatedConsumer<StepProcessor<?, ?, ?>> {
  /** The horizon of each running step that feeds a join. */
  private final Map<StepProcessor<?, ?, ?>, JoinHorizon> horizons = new HashMap<>();

  private final Set<StepProcessor<?, ?, ?>> known = new HashSet<>();

  StepConsumer(
      Map<String, Object> settings,
      Supplier<ThreadState<StepProcessor<?, ?, ?>>> thread,
      BooleanSupplier closing) {
    super(settings, thread, closing);
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    noteTasks();
    ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
    // A rebalance in the poll may have closed tasks.
    noteTasks();
    for (Map.Entry<StepProcessor<?, ?, ?>, JoinHorizon> step : horizons.entrySet()) {
      records = cutAtHorizon(records, step.getKey(), step.getValue());
    }
    return records;
  }

  /** Streams need not wait for a partition whose next record comes after all that it has. */
  @Override
  public OptionalLong currentLag(TopicPartition partition) {
    return horizons.values().stream().anyMatch(horizon -> horizon.holdsBeyondAll(partition))
        ? OptionalLong.of(0)
        : super.currentLag(partition);
  }

  @Override
  protected Set<TopicPartition> partitionsToPause() {
    Set<TopicPartition> partitions = super.partitionsToPause();
    horizons.forEach(
        (step, horizon) -> partitions.addAll(horizon.update(oldestCall(step), allProcessed(step))));
    partitions.retainAll(assignment());
    return partitions;
  }

  private void noteTasks() {
    if (known.size() == tasks().size() && known.containsAll(tasks())) {
      return;
    }
    known.retainAll(new HashSet<>(tasks()));
    horizons.keySet().retainAll(known);
    for (StepProcessor<?, ?, ?> step : tasks()) {
      if (known.add(step)) {
        step.grace().ifPresent(grace -> horizons.put(step, new JoinHorizon(grace)));
        step.shared()
            .setTasksInAll(
                assignment().stream()
                    .filter(step::reads)
                    .mapToInt(partition -> partitionsFor(partition.topic()).size())
                    .max()
                    .orElse(0));
      }
    }
  }

  /** A record may wait in any step of the task on its way to the join. */
  private long oldestCall(StepProcessor<?, ?, ?> step) {
    return tasks().stream()
        .filter(other -> other.taskId().equals(step.taskId()))
        .mapToLong(StepProcessor::nextTimestamp)
        .min()
        .orElseThrow();
  }

  /**
   * Between two polls, Streams processes all that it has, unless it waits for a partition to be
   * fetched.
   */
  private boolean allProcessed(StepProcessor<?, ?, ?> step) {
    Set<TopicPartition> buffered = paused();
    return assignment().stream()
        .filter(step::reads)
        .allMatch(
            partition ->
                buffered.contains(partition)
                    || horizons.values().stream().anyMatch(horizon -> horizon.holds(partition))
                    || super.currentLag(partition).orElse(1) == 0);
  }

  /**
   * Leaves out the records beyond the horizon, and seeks back so that they are fetched again later.
   */
  private ConsumerRecords<byte[], byte[]> cutAtHorizon(
      ConsumerRecords<byte[], byte[]> fetched, StepProcessor<?, ?, ?> step, JoinHorizon horizon) {
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>(fetched.nextOffsets());
    fetched.partitions().forEach(partition -> records.put(partition, fetched.records(partition)));
    List<TopicPartition> own = fetched.partitions().stream().filter(step::reads).toList();
    own.forEach(partition -> horizon.fetched(fetched.records(partition).get(0).timestamp()));
    for (TopicPartition partition : own) {
      List<ConsumerRecord<byte[], byte[]>> all = fetched.records(partition);
      int admitted = horizon.admit(partition, all);
      if (admitted < all.size()) {
        OffsetAndMetadata next =
            new OffsetAndMetadata(all.get(admitted).offset(), all.get(admitted).leaderEpoch(), "");
        seek(partition, next);
        nextOffsets.put(partition, next);
        records.compute(
            partition, (unused, before) -> admitted == 0 ? null : all.subList(0, admitted));
      }
    }
    return new ConsumerRecords<>(records, nextOffsets);
  }
}
