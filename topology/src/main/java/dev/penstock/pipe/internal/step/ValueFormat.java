package dev.penstock.pipe.internal.step;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.schemas.pipe.HeldRecord;
import org.apache.kafka.common.serialization.Serde;

/**
 * A user's serde, for values that a pipe stores.
 *
 * @param topic the topic name that is passed to the serde
 */
public record ValueFormat<V>(Serde<V> serde, String topic) {

  /** Returns the bytes of a value that is stored with {@code otherBytes} of key and headers. */
  public byte[] write(V value, long otherBytes) {
    byte[] bytes = requireNonNull(serde.serializer().serialize(topic, value), "A serde wrote null");
    TopicLimits.checkSize("a store", bytes.length + otherBytes, TopicLimits.MAX_BYTES);
    return bytes;
  }

  public HeldRecord hold(String id, V value, Envelope envelope) {
    return envelope.hold(
        id, write(value, TopicLimits.sizeOf(envelope.rawKey(), null, envelope.kafkaHeaders())));
  }

  public V read(byte[] bytes) {
    return requireNonNull(serde.deserializer().deserialize(topic, bytes), "A serde read null");
  }

  public V read(HeldRecord held) {
    return read(Codec.bytes(held.getValue()));
  }
}
