package dev.penstock.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Decodes as a class that was generated from a format 1 schema does: with Avro's own single-object
 * decoder, which knows that schema's fingerprint and refuses any other. A type is named like {@code
 * news.NewsItem}, and the result is shown as JSON.
 */
final class Format1Consumer {
  private final Map<String, Schema> schemas;

  Format1Consumer(Map<String, Schema> schemas) {
    this.schemas = schemas;
  }

  JsonNode value(String type, ConsumerRecord<?, byte[]> record) {
    return decode(type, record.value());
  }

  JsonNode header(String type, ConsumerRecord<?, ?> record, String header) {
    return decode(type, requireNonNull(record.headers().lastHeader(header), header).value());
  }

  private JsonNode decode(String type, byte[] bytes) {
    Schema schema = requireNonNull(schemas.get("dev.penstock.schemas." + type), type);
    try {
      GenericRecord decoded =
          new BinaryMessageDecoder<GenericRecord>(GenericData.get(), schema).decode(bytes);
      return Json.mapper().readTree(decoded.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
