package dev.penstock.pipe.internal.tables;

import dev.penstock.pipe.Table;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.schemas.pipe.HeldRecord;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This instance's copy of a table. One thread applies the changes, and any thread may read. */
public final class LocalTable<K, V> {
  /** The rows as Kafka has them. A value is deserialized only when it is looked up. */
  public interface Rows {
    byte @Nullable [] get(byte[] key);

    /** Stores a row, or removes it if the value is null. */
    void put(byte[] key, byte @Nullable [] value);
  }

  private static final Logger LOG = LoggerFactory.getLogger(LocalTable.class);

  private final Table<K, V> table;
  private final String topic;
  private final Rows rows;
  private boolean sawKeyless;

  public LocalTable(Table<K, V> table, String namespace, Rows rows) {
    this.table = table;
    this.topic = table.topic().topicIn(namespace);
    this.rows = rows;
  }

  public Optional<V> get(K key) {
    byte[] keyBytes = table.keySerde().serializer().serialize(topic, key);
    return Optional.ofNullable(rows.get(keyBytes)).map(this::read);
  }

  /**
   * Takes a record of the table's topic. It throws only if it must be called again with that
   * record, because the disk or a serde's service has failed.
   */
  public void apply(byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
    if (key == null) {
      if (!sawKeyless) {
        LOG.warn("The table {} has records with no key, which no lookup can find", topic);
      }
      sawKeyless = true;
      return;
    }
    byte[] row =
        value == null ? null : Codec.HELD.write(Envelope.read(null, 0, headers).hold("", value));
    rows.put(key, row);
    try {
      table
          .listener()
          .ifPresent(
              listener ->
                  listener.accept(
                      table.keySerde().deserializer().deserialize(topic, headers, key),
                      Optional.ofNullable(row).map(this::read)));
    } catch (RuntimeException e) {
      if (Failures.isOutage(e)) {
        throw e;
      }
      LOG.error(
          "The listener of table {} has missed a change of key '{}'", topic, Bytes.wrap(key), e);
    }
  }

  /**
   * A row is stored with its headers, because some serdes find the value's type or schema there.
   */
  private V read(byte[] row) {
    HeldRecord held = Codec.HELD.read(row);
    Headers headers = Envelope.of(held).headersForSerde();
    return table
        .topic()
        .serde()
        .deserializer()
        .deserialize(topic, headers, Codec.bytes(held.getValue()));
  }
}
