package dev.penstock.pipe.internal.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.PartStatus;
import dev.penstock.schemas.pipe.RecordHeader;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A record's key, timestamp, headers and lineage, which is everything but its value. Immutable.
 *
 * @param kafkaHeaders the user's own, without the lineage
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Envelope(
    byte @Nullable [] rawKey, long time, List<Header> kafkaHeaders, RecordLineage lineage)
    implements EnvelopeInfo {

  /** A Kafka header. */
  public record Field(String key, byte @Nullable [] value) implements Header {
    public static Field text(String key, String value) {
      return new Field(key, value.getBytes(UTF_8));
    }
  }

  public static Envelope bare(byte @Nullable [] key, long time) {
    return new Envelope(key, time, List.of(), RecordLineage.NONE);
  }

  /** Reads a record of an exchange or a store, whose headers include its lineage. */
  public static Envelope read(byte @Nullable [] key, long time, Iterable<? extends Header> all) {
    RecordLineage lineage = RecordLineage.NONE;
    for (Header header : all) {
      if (header.key().equals(RecordLineage.HEADER)) {
        lineage = RecordLineage.fromBytes(header.value());
      }
    }
    return new Envelope(key, time, withoutReserved(all), lineage);
  }

  public static Envelope of(HeldRecord held) {
    return read(
        Codec.bytesOrNull(held.getKey()),
        held.getTimestamp(),
        held.getHeaders().stream()
            .map(header -> new Field(header.getName(), Codec.bytesOrNull(header.getValue())))
            .toList());
  }

  /**
   * Returns the headers without the library's own, which carry lineage and mark control records.
   */
  public static List<Header> withoutReserved(Iterable<? extends Header> all) {
    List<Header> kept = new ArrayList<>(0);
    for (Header header : all) {
      if (!header.key().equals(RecordLineage.HEADER)
          && !header.key().equals(ControlRecords.HEADER)) {
        kept.add(header);
      }
    }
    return kept;
  }

  public HeldRecord hold(String id, byte @Nullable [] value) {
    List<RecordHeader> held = new ArrayList<>();
    for (Header header : headersWithLineage()) {
      held.add(new RecordHeader(header.key(), Codec.bufferOrNull(header.value())));
    }
    return new HeldRecord(id, Codec.bufferOrNull(rawKey), Codec.bufferOrNull(value), time, held);
  }

  /**
   * Returns a copy of the user's headers in the form that a serde takes. Kafka's public API gives
   * such an object only as part of a record.
   */
  public Headers headersForSerde() {
    return new ProducerRecord<>("", null, null, null, null, kafkaHeaders).headers();
  }

  public List<Header> headersWithLineage() {
    if (lineage.isBlank()) {
      return kafkaHeaders;
    }
    List<Header> all = new ArrayList<>(kafkaHeaders);
    all.add(new Field(RecordLineage.HEADER, lineage.toBytes()));
    return all;
  }

  @SuppressWarnings("ReferenceEquality") // Only saves a copy.
  public Envelope with(RecordLineage other) {
    return other == lineage ? this : new Envelope(rawKey, time, kafkaHeaders, other);
  }

  /** Returns this envelope with one header of that name, or with none if the value is null. */
  public Envelope withHeader(String name, byte @Nullable [] value) {
    List<Header> changed = new ArrayList<>(kafkaHeaders);
    changed.removeIf(header -> header.key().equals(name));
    if (value != null) {
      changed.add(new Field(name, value));
    }
    return new Envelope(rawKey, time, changed, lineage);
  }

  public Envelope withKey(byte @Nullable [] other) {
    return new Envelope(other, time, kafkaHeaders, lineage);
  }

  /** Returns the envelope of a report which says that this record was filtered out. */
  public Envelope filtered() {
    return with(lineage.reporting(PartStatus.FILTERED, null));
  }

  @Override
  public Envelope envelope() {
    return this;
  }
}
