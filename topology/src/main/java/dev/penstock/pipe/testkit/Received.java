package dev.penstock.pipe.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A record that a pipeline wrote to a topic.
 *
 * <pre>{@code
 * Received<Quote> quote = tester.read(QUOTES).get(0);
 * assertEquals("order-1", quote.key());
 * assertEquals(Optional.of("eu"), quote.header("shop"));
 * }</pre>
 *
 * @param key as UTF-8 text, empty if there is none
 * @param value null for a tombstone
 */
public record Received<V>(
    String key, @Nullable V value, Instant timestamp, Map<String, byte[]> headers) {

  /** Returns a header as UTF-8 text. */
  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name)).map(bytes -> new String(bytes, UTF_8));
  }
}
