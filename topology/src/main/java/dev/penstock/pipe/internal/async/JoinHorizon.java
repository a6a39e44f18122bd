package dev.penstock.pipe.internal.async;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps the inputs of one task from running ahead of its waiting calls in record time. Stream
 * thread only.
 *
 * <p>A join forgets records once the task's time has moved past their window and its grace. So the
 * consumer hands over only the records up to the <i>horizon</i>, which is the oldest unfinished
 * record's timestamp plus the grace. A partition whose next record lies beyond it is <i>held</i>.
 */
final class JoinHorizon {
  private final long graceMillis;

  /** The timestamp of the next record of each held partition. */
  private final Map<TopicPartition, Long> held = new HashMap<>();

  /** No record that may still be unfinished is older than this. */
  private long oldest = Long.MAX_VALUE;

  private long newestHandedOver = Long.MIN_VALUE;

  JoinHorizon(Duration grace) {
    this.graceMillis = grace.toMillis();
  }

  /**
   * Moves the horizon, and returns the partitions that are still held.
   *
   * @param oldestCall the timestamp of the oldest record in the task's steps
   * @param allProcessed whether Streams has processed all that it can of what was handed over
   */
  Set<TopicPartition> update(long oldestCall, boolean allProcessed) {
    oldest =
        allProcessed
            ? held.values().stream().reduce(oldestCall, Math::min)
            : Math.min(oldest, oldestCall);
    // A partition is fetched again once there is room for many of its records, and not just for
    // one.
    held.values().removeIf(next -> next - oldest <= graceMillis / 2);
    return held.keySet();
  }

  boolean holds(TopicPartition partition) {
    return held.containsKey(partition);
  }

  /**
   * Returns whether a partition is held at a record that is later than all that were handed over.
   */
  boolean holdsBeyondAll(TopicPartition partition) {
    Long next = held.get(partition);
    return next != null && next >= newestHandedOver;
  }

  /** Notes the timestamp of the first record that was fetched from a partition. */
  void fetched(long firstTimestamp) {
    oldest = Math.min(oldest, firstTimestamp);
  }

  /**
   * Returns how many of a partition's fetched records to hand over, and holds it if that is not
   * all.
   */
  int admit(TopicPartition partition, List<? extends ConsumerRecord<?, ?>> records) {
    for (int i = 0; i < records.size(); i++) {
      long timestamp = records.get(i).timestamp();
      if (timestamp - oldest > graceMillis) {
        held.put(partition, timestamp);
        return i;
      }
      newestHandedOver = Math.max(newestHandedOver, timestamp);
    }
    return records.size();
  }
}
