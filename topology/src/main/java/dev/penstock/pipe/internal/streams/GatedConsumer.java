package dev.penstock.pipe.internal.streams;

import dev.penstock.pipe.internal.task.SetProcessor;
import dev.penstock.pipe.internal.task.SetTask;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The consumer of a stream thread. It provides the <i>gate</i>, which pauses the input of a
 * partition while one of its pipes is full, so that the backlog waits in Kafka. Stream thread only.
 *
 * <p>It also wakes the stream thread. A poll returns as soon as a timer is due, a call has ended or
 * it is time to commit. To notice those, it polls in short slices. It cannot use {@code wakeup()},
 * because that could interrupt any other call of the consumer.
 */
final class GatedConsumer extends KafkaConsumer<byte[], byte[]> {
  private static final long IDLE_SLICE_MILLIS = 500;
  private static final long BRIEF_MILLIS = 20;

  /**
   * Polls are kept brief for this long after a rebalance, because Streams starts a restored task
   * only between two polls.
   */
  private static final long SETTLING_MILLIS = 3000;

  private final Supplier<ThreadState> thread;
  private final String inputTopic;
  private final String controlTopic;
  private final Map<Integer, InputProgress> progress;
  private final BooleanSupplier closing;

  /**
   * The partitions that only the gate has paused. They are resumed at the end of each poll, so that
   * Streams sees only the pauses that it made itself.
   */
  private final Set<TopicPartition> gated = new HashSet<>();

  private int generation = Integer.MIN_VALUE;
  private long settlingUntil;
  private long lastActive;

  GatedConsumer(
      Map<String, Object> settings,
      Supplier<ThreadState> thread,
      String inputTopic,
      String controlTopic,
      Map<Integer, InputProgress> progress,
      BooleanSupplier closing) {
    super(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    this.thread = thread;
    this.inputTopic = inputTopic;
    this.controlTopic = controlTopic;
    this.progress = progress;
    this.closing = closing;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    ThreadState state = thread.get();
    state.consumer = this;
    closeGates(state);
    try {
      return pollUntilNeeded(state, timeout.toMillis());
    } finally {
      gated.retainAll(assignment());
      super.resume(gated);
      gated.clear();
    }
  }

  @Override
  public void pause(Collection<TopicPartition> partitions) {
    partitions.forEach(gated::remove);
    super.pause(partitions);
  }

  /**
   * Streams holds a task back while one of its topics has records that are not fetched yet, so that
   * a join sees them in order of time. A set's own two topics need no such order, and its control
   * topic must be read while the gate pauses its input. So Streams is told that they have no lag.
   */
  @Override
  public OptionalLong currentLag(TopicPartition partition) {
    return isOwn(partition) ? OptionalLong.of(0) : super.currentLag(partition);
  }

  /** Returns whether the set's pipes read this partition, and not the user's DSL code. */
  boolean isOwn(TopicPartition partition) {
    return partition.topic().equals(inputTopic) || partition.topic().equals(controlTopic);
  }

  private void closeGates(ThreadState state) {
    Set<TopicPartition> assigned = assignment();
    Set<TopicPartition> pausedByStreams = paused();
    for (SetProcessor processor : state.processors.values()) {
      TopicPartition partition = new TopicPartition(inputTopic, processor.partition());
      InputProgress read = progress.get(processor.partition());
      if (read != null && assigned.contains(partition)) {
        boolean full = processor.task().full();
        if (full && !pausedByStreams.contains(partition)) {
          gated.add(partition);
        }
        observe(partition, processor.task(), read, full);
      }
    }
    super.pause(gated);
  }

  private void observe(TopicPartition partition, SetTask task, InputProgress read, boolean full) {
    OptionalLong lag = super.currentLag(partition);
    if (lag.isPresent()) {
      try {
        long position = position(partition, Duration.ZERO);
        long caughtUp = read.observe(System.currentTimeMillis(), position, lag.getAsLong());
        if (!full) {
          task.caughtUpTo(caughtUp);
        }
      } catch (TimeoutException beingValidated) {
        // There will be a position at the next poll.
      }
    }
    read.paused = full;
  }

  private ConsumerRecords<byte[], byte[]> pollUntilNeeded(ThreadState state, long timeout) {
    long now = System.currentTimeMillis();
    long until = now + (settling(state, now) ? Math.min(timeout, BRIEF_MILLIS) : timeout);
    while (true) {
      long wake = wakeAt(state, now);
      boolean hasWork = wake <= now;
      until = Math.min(until, wake);
      long wait = Math.min(Math.min(until, state.pace.dueAt(hasWork)) - now, slice(state, now));
      ConsumerRecords<byte[], byte[]> records = super.poll(Duration.ofMillis(Math.max(0, wait)));
      now = System.currentTimeMillis();
      if (state.commitIfDue(hasWork || !records.isEmpty(), now) || !records.isEmpty()) {
        lastActive = now;
        return records;
      }
      if (now >= until
          || !records.nextOffsets().isEmpty()
          || closing.getAsBoolean()
          || generation != groupMetadata().generationId()) {
        return records;
      }
    }
  }

  private long wakeAt(ThreadState state, long now) {
    long wake = Long.MAX_VALUE;
    for (SetProcessor processor : state.processors.values()) {
      wake = Math.min(wake, processor.task().wakeAt(now));
    }
    if (wake <= now) {
      lastActive = now;
    }
    return wake;
  }

  /**
   * Returns how long one slice of a poll may wait. Slices are short just after a call has begun,
   * because it may end soon. They grow as the call goes on, because a small delay then matters
   * less.
   */
  private long slice(ThreadState state, long now) {
    return state.processors.values().stream().anyMatch(processor -> processor.task().expecting())
        ? Math.max(1, Math.min(BRIEF_MILLIS, (now - lastActive) / 10))
        : IDLE_SLICE_MILLIS;
  }

  private boolean settling(ThreadState state, long now) {
    int current = groupMetadata().generationId();
    if (current != generation) {
      generation = current;
      settlingUntil = now + SETTLING_MILLIS;
    }
    return now < settlingUntil
        || assignment().stream()
            .anyMatch(
                partition ->
                    partition.topic().equals(inputTopic)
                        && !state.processors.containsKey(partition.partition()));
  }
}
