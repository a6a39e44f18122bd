package dev.penstock.serdes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.message.MissingSchemaException;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Writes a generated class with its own schema, and reads records that were written with any known
 * schema. Thread-safe.
 */
final class SingleObjectSerde<T extends SpecificRecord> implements Serde<T> {
  private final Schema schema;
  private final BinaryMessageEncoder<T> encoder;
  private final BinaryMessageDecoder<T> decoder;
  private volatile boolean schemaSaved;

  SingleObjectSerde(Class<T> type, List<Schema> earlier) {
    schema = TrustedClasses.schemaOf(type);
    SpecificData model = SpecificData.getForClass(type);
    encoder = new BinaryMessageEncoder<>(model, schema);
    decoder =
        new BinaryMessageDecoder<>(
            model, schema, fingerprint -> WriterSchemas.find(fingerprint).orElse(null));
    WriterSchemas.addReleased(type);
    WriterSchemas.declare(schema);
    earlier.forEach(WriterSchemas::declare);
  }

  Schema schema() {
    return schema;
  }

  @Override
  public Serializer<T> serializer() {
    return (topic, value) -> value == null ? null : encode(value);
  }

  @Override
  public Deserializer<T> deserializer() {
    return (topic, bytes) -> bytes == null ? null : decode(bytes);
  }

  private byte[] encode(T value) {
    // A serde can be made after its host has started and saved the schemas that it knew then.
    if (!schemaSaved) {
      WriterSchemas.saveDeclared();
      schemaSaved = true;
    }
    try {
      ByteBuffer buffer = encoder.encode(value);
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(bytes);
      return bytes;
    } catch (IOException | AvroRuntimeException e) {
      throw new SerializationException(
          "Cannot write " + schema.getName() + ": " + e.getMessage(), e);
    }
  }

  private T decode(byte[] bytes) {
    try {
      return decoder.decode(bytes);
    } catch (MissingSchemaException e) {
      throw new SerializationException(
          "This %s was written with an unknown schema (%s). Pass that schema to AvroSerdes.of as an earlier one"
              .formatted(schema.getName(), e.getMessage()),
          e);
    } catch (IOException | AvroRuntimeException e) {
      throw new SerializationException(
          "Not an Avro " + schema.getName() + ": " + e.getMessage(), e);
    }
  }
}
