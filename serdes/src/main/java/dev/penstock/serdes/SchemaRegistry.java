package dev.penstock.serdes;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/**
 * Serdes for record values in Confluent's wire format: a zero byte, the schema's id in four bytes,
 * and Avro binary. A topic's schema is kept under the subject {@code <topic>-value}, and registered
 * there unless it already is.
 *
 * <pre>{@code
 * SchemaRegistry registry = SchemaRegistry.at(URI.create("http://127.0.0.1:8081"));
 * Serde<Invoice> INVOICE = registry.serde(Invoice.class);
 * }</pre>
 *
 * <p>Whatever is not the fault of a record, such as an outage or a refused password, is thrown as
 * Kafka's {@code RetriableException}. A pipe set then waits, and makes no dead letter.
 */
public final class SchemaRegistry {
  private static final int HEADER_BYTES = 5;

  private final RegistryClient client;

  private SchemaRegistry(RegistryClient client) {
    this.client = client;
  }

  /**
   * Names a registry, without contacting it.
   *
   * @param url may hold {@code user:password@}, which is sent as basic authentication
   */
  public static SchemaRegistry at(URI url) {
    return new SchemaRegistry(new RegistryClient(url));
  }

  /** Returns a thread-safe serde for a generated Avro class. Null stays null. */
  public <T extends SpecificRecord> Serde<T> serde(Class<T> type) {
    Codec<T> codec = new Codec<>(type);
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : codec.write(topic, value),
        (topic, bytes) -> bytes == null ? null : codec.read(bytes));
  }

  private final class Codec<T extends SpecificRecord> {
    private final Schema schema;
    private final SpecificData model;
    private final DatumWriter<T> writer;
    private final Map<String, Integer> idsByTopic = new ConcurrentHashMap<>();
    private final Map<Integer, DatumReader<T>> readersById = new ConcurrentHashMap<>();

    Codec(Class<T> type) {
      schema = TrustedClasses.schemaOf(type);
      model = SpecificData.getForClass(type);
      writer = new SpecificDatumWriter<>(schema, model);
    }

    byte[] write(String topic, T value) {
      int id = idsByTopic.computeIfAbsent(topic, this::register);
      ByteArrayOutputStream out = new ByteArrayOutputStream(512);
      out.writeBytes(ByteBuffer.allocate(HEADER_BYTES).put((byte) 0).putInt(id).array());
      try {
        writer.write(value, EncoderFactory.get().directBinaryEncoder(out, null));
      } catch (IOException | AvroRuntimeException e) {
        throw new SerializationException(
            "Cannot write " + schema.getName() + ": " + e.getMessage(), e);
      }
      return out.toByteArray();
    }

    T read(byte[] bytes) {
      if (bytes.length < HEADER_BYTES || bytes[0] != 0) {
        throw new SerializationException("Not in the schema registry's wire format");
      }
      try {
        return readersById
            .computeIfAbsent(ByteBuffer.wrap(bytes).getInt(1), id -> reader(client.schema(id)))
            .read(
                null,
                DecoderFactory.get()
                    .binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null));
      } catch (IOException | AvroRuntimeException e) {
        throw new SerializationException(
            "Not an Avro " + schema.getName() + ": " + e.getMessage(), e);
      }
    }

    private int register(String topic) {
      int id = client.idOf(topic + "-value", schema);
      readersById.putIfAbsent(id, reader(schema));
      return id;
    }

    private DatumReader<T> reader(Schema written) {
      return new SpecificDatumReader<>(written, schema, model);
    }
  }
}
