package dev.penstock.pipe.internal.step;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way out of a set's processor.
 *
 * @param topic the topic, or for {@link #TO_STREAM} the name of the Streams node that takes the
 *     record
 * @param partition a number, {@link #BY_KEY} or {@link #TO_STREAM}
 * @param value the serialized bytes, or for {@link #TO_STREAM} the object itself
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record OutgoingRecord(
    String topic,
    int partition,
    byte @Nullable [] key,
    @Nullable Object value,
    long time,
    List<Header> headers) {
  public static final int BY_KEY = -1;
  public static final int TO_STREAM = -2;

  public byte @Nullable [] bytes() {
    return (byte[]) value;
  }

  public ProducerRecord<byte[], byte[]> toProducerRecord() {
    return new ProducerRecord<>(
        topic, partition == BY_KEY ? null : partition, time, key, bytes(), headers);
  }
}
