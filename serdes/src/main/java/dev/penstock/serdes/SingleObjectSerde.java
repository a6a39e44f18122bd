package dev.penstock.serdes;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.MissingSchemaException;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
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
  private static final int BUFFER_BYTES = 512;
  private static final EncoderFactory ENCODERS =
      new EncoderFactory().configureBufferSize(BUFFER_BYTES);

  private final Schema schema;

  // Avro's message classes go through a synchronized stream a byte at a time. So they are used only
  // to read what another schema has written.
  private final byte[] header;
  private final SpecificDatumWriter<T> writer;
  private final SpecificDatumReader<T> reader;
  private final BinaryMessageDecoder<T> decoder;
  private volatile boolean schemaSaved;

  SingleObjectSerde(Class<T> type, List<Schema> earlier) {
    schema = TrustedClasses.schemaOf(type);
    SpecificData model = SpecificData.getForClass(type);
    header =
        ByteBuffer.allocate(2 + Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put((byte) 0xC3)
            .put((byte) 1)
            .putLong(SchemaNormalization.parsingFingerprint64(schema))
            .array();
    writer = new SpecificDatumWriter<>(schema, model);
    reader = new SpecificDatumReader<>(schema, schema, model);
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
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(BUFFER_BYTES);
      BinaryEncoder encoder = ENCODERS.binaryEncoder(bytes, null);
      encoder.writeFixed(header);
      writer.write(value, encoder);
      encoder.flush();
      return bytes.toByteArray();
    } catch (IOException | AvroRuntimeException e) {
      throw new SerializationException(
          "Cannot write " + schema.getName() + ": " + e.getMessage(), e);
    }
  }

  private T decode(byte[] bytes) {
    try {
      int start = header.length;
      return bytes.length >= start && Arrays.equals(header, 0, start, bytes, 0, start)
          ? reader.read(
              null, DecoderFactory.get().binaryDecoder(bytes, start, bytes.length - start, null))
          : decoder.decode(bytes);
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
