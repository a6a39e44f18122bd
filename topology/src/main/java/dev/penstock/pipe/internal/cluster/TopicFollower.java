package dev.penstock.pipe.internal.cluster;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Follows topics from near their ends, on a thread of its own. */
public final class TopicFollower implements AutoCloseable {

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
  private final ConsumerThread thread;

  public TopicFollower(KafkaClients clients, List<FollowedTopic> toFollow) {
    this.consumer = clients.newReader();
    toFollow.forEach(followed -> topics.put(followed.topic(), followed));
    this.thread = new ConsumerThread(topics.keySet().toString(), consumer, this::poll, () -> {});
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
    thread.close();
  }

  private void poll() {
    consumer
        .poll(Duration.ofSeconds(10))
        .forEach(record -> followed(record.topic()).listener().accept(record));
  }

  private FollowedTopic followed(String topic) {
    return requireNonNull(topics.get(topic));
  }
}
