package dev.penstock.pipe;

import org.apache.kafka.common.serialization.Serde;

/**
 * Somewhere that records are sent: an exchange or a topic.
 *
 * <pre>{@code
 * Target<Order> copies = Topic.existing("copies", ORDER);
 * orders.to(copies);
 * }</pre>
 */
public sealed interface Target<V> extends PipeResource permits Exchange, Topic {
  Serde<V> serde();

  Route<V> route();

  /** Returns the Kafka topic behind this target. */
  String topicIn(String namespace);
}
