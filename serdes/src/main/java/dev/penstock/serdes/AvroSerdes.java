package dev.penstock.serdes;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serde;

/**
 * Serdes for generated Avro classes, in Avro's single-object encoding.
 *
 * <pre>{@code
 * Serde<Invoice> INVOICE = AvroSerdes.of(Invoice.class);
 * }</pre>
 *
 * <p>Each record names the schema that it was written with by a fingerprint. A running pipe host
 * keeps those schemas in Kafka, so a class can gain a field with a default and still read what it
 * wrote before.
 */
public final class AvroSerdes {
  private AvroSerdes() {}

  /**
   * Returns a thread-safe serde for {@code type}. Null stays null.
   *
   * @param earlier schemas of records that the namespace does not know, because they were written
   *     by another program or before format 2
   */
  public static <T extends SpecificRecord> Serde<T> of(Class<T> type, Schema... earlier) {
    return new SingleObjectSerde<>(type, List.of(earlier));
  }
}
