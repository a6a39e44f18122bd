package dev.penstock.pipe.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.calls.ThreadWorkers;
import dev.penstock.pipe.internal.step.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows topics from near their ends, on a thread of its own. */
public final class TopicFollower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopicFollower.class);

  /**
   * A topic to follow.
   *
   * @param lookBack how many records before the end of each partition to begin
   */
  public record FollowedTopic(
      String topic,
      int partitions,
      long lookBack,
      java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> listener) {}

  private final Consumer<byte[], byte[]> consumer;
  private final Map<String, FollowedTopic> topics = new HashMap<>();
  private final Thread thread = ThreadWorkers.daemons("follower").newThread(this::follow);

  public TopicFollower(KafkaClients clients, List<FollowedTopic> toFollow) {
    this.consumer = clients.newReader();
    toFollow.forEach(followed -> topics.put(followed.topic(), followed));
  }

  /** Returns once its starting points are fixed, so that nothing written later is missed. */
  public void start() {
    List<TopicPartition> partitions = new ArrayList<>();
    for (FollowedTopic followed : topics.values()) {
      IntStream.range(0, followed.partitions())
          .forEach(partition -> partitions.add(new TopicPartition(followed.topic(), partition)));
    }
    consumer.assign(partitions);
    consumer
        .endOffsets(partitions)
        .forEach(
            (partition, end) ->
                consumer.seek(
                    partition, Math.max(0, end - followed(partition.topic()).lookBack())));
    thread.start();
  }

  @Override
  public void close() {
    if (thread.getState() == Thread.State.NEW) {
      closeConsumer();
    } else {
      consumer.wakeup();
    }
  }

  private void follow() {
    while (true) {
      try {
        consumer
            .poll(Duration.ofSeconds(10))
            .forEach(record -> followed(record.topic()).listener().accept(record));
      } catch (WakeupException closed) {
        closeConsumer();
        return;
      } catch (RuntimeException e) {
        LOG.warn("Cannot follow {}: {}", topics.keySet(), Failures.oneLine(e));
        LockSupport.parkNanos(Duration.ofSeconds(5).toNanos());
      }
    }
  }

  private FollowedTopic followed(String topic) {
    return requireNonNull(topics.get(topic));
  }

  private void closeConsumer() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
