package dev.penstock.serdes;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/**
 * Serdes that keep a value as JSON, through Jackson.
 *
 * <pre>{@code
 * record Order(String sku, long cents) {}
 * Serde<Order> ORDER = JsonSerdes.of(Order.class);
 * }</pre>
 */
public final class JsonSerdes {
  private static final ObjectMapper DEFAULT =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private JsonSerdes() {}

  /** Returns a serde that ignores unknown fields and writes times in ISO-8601. Null stays null. */
  public static <T> Serde<T> of(Class<T> type) {
    return of(type, DEFAULT);
  }

  /** Returns a serde that uses your own mapper. */
  public static <T> Serde<T> of(Class<T> type, ObjectMapper mapper) {
    ObjectReader reader = mapper.readerFor(type);
    return Serdes.serdeFrom(
        (topic, value) -> {
          try {
            return value == null ? null : mapper.writeValueAsBytes(value);
          } catch (IOException e) {
            throw new SerializationException("Cannot write JSON: " + e.getMessage(), e);
          }
        },
        (topic, bytes) -> {
          try {
            return bytes == null ? null : reader.<T>readValue(bytes);
          } catch (IOException e) {
            throw new SerializationException(
                "Not a " + type.getSimpleName() + " in JSON: " + e.getMessage(), e);
          }
        });
  }
}
