package dev.penstock.relay.internal.sequence;

import dev.penstock.pipe.Topic;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * A Kafka topic that carries channels, with the conversions to and from its records.
 *
 * @param name the topic's name without the namespace prefix
 * @param value turns one published message into a record's value
 * @param data turns a record's value into the bytes that subscribers receive
 */
public record ChannelTopic<V>(
    String name, Topic<V> target, Function<ByteBuffer, V> value, Function<V, byte[]> data) {

  /** Turns the serialized value of a record into the bytes that subscribers receive. */
  public byte[] read(String kafkaTopic, byte[] recordValue) {
    return data.apply(target.serde().deserializer().deserialize(kafkaTopic, recordValue));
  }
}
