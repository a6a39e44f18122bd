package dev.penstock.pipe.internal.async;

import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.InternalFixedKeyRecordFactory;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Makes the records that a {@code FixedKeyProcessor} forwards. Only that kind of processor tells
 * Streams that the key is unchanged, and so avoids a repartition. Its records can normally be made
 * only from the one being processed, but a result comes later, perhaps after a restore. So this
 * uses the factory that Streams marks as internal.
 */
final class FixedKeyRecords {
  private FixedKeyRecords() {}

  static FixedKeyRecord<Object, Object> of(
      @Nullable Object key, @Nullable Object value, long timestamp, List<Header> headers) {
    Record<Object, Object> record = new Record<>(key, value, timestamp);
    // The headers are made anew, so that they equal Kafka's own in a user's tests.
    headers.forEach(header -> record.headers().add(header.key(), header.value()));
    return InternalFixedKeyRecordFactory.create(record);
  }
}
