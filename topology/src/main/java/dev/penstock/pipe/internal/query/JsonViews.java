package dev.penstock.pipe.internal.query;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Base64;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Shows stored values as JSON, and reads the JSON of a job. */
public final class JsonViews {
  private static final String REDACTED = "[redacted]";

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .addModule(
              new SimpleModule()
                  .addSerializer(BigInteger.class, ToStringSerializer.instance)
                  .addSerializer(BigDecimal.class, ToStringSerializer.instance)
                  .addSerializer(Utf8.class, ToStringSerializer.instance)
                  .addSerializer(GenericEnumSymbol.class, ToStringSerializer.instance)
                  .addSerializer(IndexedRecord.class, new AvroFields()))
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .build();

  private JsonViews() {}

  /** Returns a value as JSON, or as its text if Jackson cannot write it. */
  public static JsonNode of(@Nullable Object value) {
    try {
      return value == null ? NullNode.getInstance() : MAPPER.valueToTree(value);
    } catch (IllegalArgumentException e) {
      return TextNode.valueOf(String.valueOf(value));
    }
  }

  /** Returns stored bytes as JSON; those that cannot be decoded are shown in Base64. */
  public static JsonNode of(ValueFormat<?> format, byte @Nullable [] bytes) {
    try {
      return of(bytes == null ? null : format.read(bytes));
    } catch (RuntimeException undecodable) {
      return object().put("base64", Base64.getEncoder().encodeToString(bytes));
    }
  }

  /** Shows a record that a pipe holds, with its key and its job. */
  public static ObjectNode held(ValueFormat<?> format, HeldRecord held) {
    Envelope envelope = Envelope.of(held);
    ObjectNode json = object().put("key", envelope.key());
    envelope.jobId().ifPresent(job -> json.put("job", job));
    return json.set("value", of(format, Codec.bytesOrNull(held.getValue())));
  }

  /** Shows a stored time, in which zero stands for none. */
  public static JsonNode time(long millis) {
    return of(millis == 0 ? null : Instant.ofEpochMilli(millis));
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static Object read(JsonNode json, Class<?> type) {
    try {
      Object value = MAPPER.treeToValue(json, type);
      if (value == null) {
        throw new IllegalArgumentException("A job cannot be null");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "This pipeline takes jobs of type "
              + type.getSimpleName()
              + ". "
              + e.getOriginalMessage(),
          e);
    }
  }

  private static final class AvroFields extends JsonSerializer<IndexedRecord> {
    @Override
    public void serialize(IndexedRecord record, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeStartObject();
      for (Schema.Field field : record.getSchema().getFields()) {
        Object value = record.get(field.pos());
        boolean secret =
            field.getObjectProp("secret") != null || field.schema().getObjectProp("secret") != null;
        provider.defaultSerializeField(
            field.name(), secret && value != null ? REDACTED : value, out);
      }
      out.writeEndObject();
    }
  }
}
