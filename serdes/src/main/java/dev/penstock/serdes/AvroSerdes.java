package dev.penstock.serdes;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Serdes for generated Avro classes, in Avro's single-object encoding. */
public final class AvroSerdes {
  private AvroSerdes() {}

  /**
   * Returns a thread-safe serde for {@code type}. Null stays null.
   *
   * @param earlier schemas that stored records may have been written with; each record names its
   *     own by fingerprint
   */
  public static <T extends SpecificRecord> Serde<T> of(Class<T> type, Schema... earlier) {
    Schema schema = TrustedClasses.schemaOf(type);
    SpecificData model = SpecificData.getForClass(type);
    BinaryMessageEncoder<T> encoder = new BinaryMessageEncoder<>(model, schema);
    BinaryMessageDecoder<T> decoder = new BinaryMessageDecoder<>(model, schema);
    for (Schema writer : earlier) {
      decoder.addSchema(writer);
    }
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : encode(encoder, value),
        (topic, bytes) -> bytes == null ? null : decode(decoder, bytes, type));
  }

  private static <T extends SpecificRecord> byte[] encode(
      BinaryMessageEncoder<T> encoder, T value) {
    try {
      ByteBuffer buffer = encoder.encode(value);
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(bytes);
      return bytes;
    } catch (IOException | AvroRuntimeException e) {
      throw new SerializationException(
          "Cannot write " + value.getSchema().getName() + ": " + e.getMessage(), e);
    }
  }

  private static <T> T decode(BinaryMessageDecoder<T> decoder, byte[] bytes, Class<T> type) {
    try {
      return decoder.decode(bytes);
    } catch (IOException | AvroRuntimeException e) {
      throw new SerializationException(
          "Not an Avro " + type.getSimpleName() + ": " + e.getMessage(), e);
    }
  }
}
