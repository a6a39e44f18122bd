package dev.penstock.relay;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** An open WebSocket. Its close reads as a frame of the type {@code closed}. */
final class Frames implements WebSocket.Listener, AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final BlockingQueue<JsonNode> frames = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final WebSocket socket;

  Frames(TestRelay relay, String query) {
    URI url = URI.create(relay.url().toString().replace("http", "ws") + "/ws?" + query);
    socket = HTTP.newWebSocketBuilder().buildAsync(url, this).join();
  }

  /** Sends JSON in which single quotes stand for double ones. */
  void send(String json) {
    socket.sendText(json.replace('\'', '"'), true).join();
  }

  /** Returns the next frame, which must be of this type. Other heartbeats are passed over. */
  JsonNode next(String type) throws InterruptedException {
    JsonNode frame = frames.poll(TestRelay.PATIENCE.toSeconds(), SECONDS);
    assertThat(frame).as("a frame of type " + type).isNotNull();
    if (frame.path("type").asText().equals("heartbeat") && !type.equals("heartbeat")) {
      return next(type);
    }
    assertThat(frame.path("type").asText()).as(frame.toString()).isEqualTo(type);
    return frame;
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      frames.add(Events.json(partial.toString()));
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    frames.add(Json.mapper().createObjectNode().put("type", "closed").put("status", status));
    return null;
  }

  @Override
  public void close() {
    socket.abort();
  }
}
