package dev.penstock.cli.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Json;
import dev.penstock.node.Main;
import java.io.BufferedReader;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** Follows channels as subscribers do, and gathers the fields of what arrives. */
record Subscribers(URI node, JsonFields fields) {
  /** Heartbeats reach this bound if the end of the history is never marked. */
  private static final int MOST_LINES = 500;

  /** Reads the server-sent events that come before the live ones. */
  void readEvents(String what, Request request) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(request.open(node).body(), UTF_8))) {
      String event = "message";
      for (String line :
          lines.lines().limit(MOST_LINES).takeWhile(l -> !l.equals(": live")).toList()) {
        if (line.startsWith("event: ")) {
          event = line.substring("event: ".length());
        } else if (line.startsWith("data: ")) {
          JsonNode data = Json.mapper().readTree(line.substring("data: ".length()));
          fields.add("The event '%s' of %s".formatted(event, what), data);
          event = "message";
        }
      }
    }
  }

  /** Draws every kind of frame. The cursor is one after which the channel has a gap. */
  void converse(String channel, String cursor) throws Exception {
    Frames frames = new Frames();
    WebSocket socket =
        Request.HTTP
            .newWebSocketBuilder()
            .buildAsync(URI.create("ws://" + node.getAuthority() + "/ws"), frames)
            .join();
    try {
      String subscribe =
          """
          {"type": "subscribe", "channels": ["%s"], "patterns": ["none.*"], "last": 1,
           "cursor": "%s"}""";
      socket.sendText(subscribe.formatted(channel, cursor), true).join();
      readUntil("subscribed", frames);
      readUntil("heartbeat", frames);
      socket.sendText("{\"type\": \"unsubscribe\", \"patterns\": [\"none.*\"]}", true).join();
      readUntil("unsubscribed", frames);
      socket.sendText("{\"type\": \"nonsense\"}", true).join();
      readUntil("error", frames);
    } finally {
      socket.abort();
    }
  }

  /** Runs {@code penstock tail}, which ends when its output is closed after one message. */
  void tail(String channel) throws Exception {
    StringWriter printed = new StringWriter();
    Writer oneLine =
        new FilterWriter(printed) {
          @Override
          public void flush() throws IOException {
            if (printed.toString().contains("\n")) {
              throw new IOException("One line is enough.");
            }
          }
        };
    String[] command = {"tail", channel, "--last=1", "--json", "--server=" + node};
    CompletableFuture.supplyAsync(() -> Main.run(command, oneLine, new StringWriter()))
        .get(Request.PATIENCE.toSeconds(), SECONDS);
    fields.add("penstock tail --json", Json.mapper().readTree(printed.toString()));
  }

  private void readUntil(String wanted, Frames frames) throws Exception {
    long deadline = System.nanoTime() + Request.PATIENCE.toNanos();
    String type = "";
    while (!type.equals(wanted)) {
      String text = frames.received.poll(deadline - System.nanoTime(), NANOSECONDS);
      if (text == null) {
        throw new AssertionError(
            "/ws no longer sends the released frame of the type " + wanted + ". Put it back.");
      }
      JsonNode frame = Json.mapper().readTree(text);
      type = frame.path("type").asText();
      fields.add("The WebSocket frame '" + type + "'", frame);
    }
  }

  private static final class Frames implements WebSocket.Listener {
    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
      partial.append(text);
      if (last) {
        received.add(partial.toString());
        partial.setLength(0);
      }
      return WebSocket.Listener.super.onText(socket, text, last);
    }
  }
}
