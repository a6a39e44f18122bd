package dev.penstock.relay.internal.sequence;

import dev.penstock.pipe.Topic;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * A channel topic, and the conversions on either side of it.
 *
 * @param name what follows the namespace and a dot
 * @param value turns one message of a publication into a record's value
 * @param data turns a record's value into what subscribers get
 */
public record ChannelTopic<V>(
    String name, Topic<V> target, Function<ByteBuffer, V> value, Function<V, byte[]> data) {

  /** Returns what subscribers get of a record on {@code kafkaTopic}. */
  public byte[] read(String kafkaTopic, byte[] recordValue) {
    return data.apply(target.serde().deserializer().deserialize(kafkaTopic, recordValue));
  }
}
