package dev.penstock.relay.internal.channel;

import java.util.List;

/**
 * Numbers all partitions of all channel topics from 0, topic after topic. Wherever the relay keeps
 * a partition as one {@code int}, it is this number and not Kafka's number within the topic.
 *
 * @param epoch identifies the namespace's data: it differs between namespaces, and after a reset
 * @param perTopic how many partitions each topic has
 */
public record ChannelPartitions(String epoch, List<String> topics, int perTopic) {
  public int count() {
    return topics.size() * perTopic;
  }

  public String topic(int partition) {
    return topics.get(partition / perTopic);
  }

  /** Returns Kafka's own number for the partition. */
  public int numberInTopic(int partition) {
    return partition % perTopic;
  }

  /** Returns a text that changes whenever the numbers come to mean other partitions. */
  public String signature() {
    return epoch + " " + perTopic + " " + topics;
  }
}
