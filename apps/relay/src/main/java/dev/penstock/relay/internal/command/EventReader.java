package dev.penstock.relay.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads the server-sent events of a relay. It is not a general parser: it relies on the relay
 * writing each field on one line.
 */
final class EventReader {
  /** A connection that misses four heartbeats at the default interval is taken for dead. */
  private static final long SILENCE_SECONDS = 60;

  record Event(String name, @Nullable String id, @Nullable String data) {}

  private final InputStream body;
  private final BufferedReader lines;

  EventReader(InputStream body) {
    this.body = body;
    this.lines = new BufferedReader(new InputStreamReader(body, UTF_8));
  }

  /** Returns the next whole event, or null at the end of the stream. */
  @SuppressWarnings("FutureReturnValueIgnored") // The read fails once the stream is closed.
  @Nullable Event next() throws IOException {
    CompletableFuture<Boolean> heard = new CompletableFuture<>();
    heard.orTimeout(SILENCE_SECONDS, SECONDS).exceptionally(silence -> hangUp());
    try {
      Map<String, String> fields = new HashMap<>();
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.isEmpty()) {
          return new Event(fields.getOrDefault("event", ""), fields.get("id"), fields.get("data"));
        }
        int colon = line.indexOf(": ");
        if (colon > 0) {
          fields.put(line.substring(0, colon), line.substring(colon + 2));
        }
      }
      return null;
    } finally {
      heard.complete(true);
    }
  }

  private boolean hangUp() {
    try {
      body.close();
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
