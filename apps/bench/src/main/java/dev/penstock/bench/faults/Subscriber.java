package dev.penstock.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** Follows every channel over SSE, and resumes on any node when its own goes quiet or away. */
final class Subscriber implements Callable<Void> {
  private static final String EVENTS =
      "/events?channel=news_all&pattern=news.*&pattern=feed.*&pattern=load.*&last=10000";
  private static final int QUIET_MILLIS = 3000;

  private final Rig rig;
  private final History history;
  private final int number;
  private String cursor = "";

  Subscriber(Rig rig, History history) {
    this.rig = rig;
    this.history = history;
    this.number = history.newSubscriber();
  }

  @Override
  public Void call() throws InterruptedException {
    while (true) {
      try {
        follow();
      } catch (IOException nodeIsAway) {
        // Another is tried.
      }
      Thread.sleep(50);
    }
  }

  private void follow() throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(rig.anyNode() + EVENTS).toURL().openConnection();
    connection.setConnectTimeout(QUIET_MILLIS);
    connection.setReadTimeout(QUIET_MILLIS);
    if (!cursor.isEmpty()) {
      connection.setRequestProperty("Last-Event-ID", cursor);
    }
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
      Map<String, String> event = new HashMap<>();
      for (String line = lines.readLine();
          line != null && !Thread.currentThread().isInterrupted();
          line = lines.readLine()) {
        int colon = line.indexOf(':');
        if (line.isEmpty()) {
          take(event);
          event.clear();
        } else if (colon > 0) {
          event.put(line.substring(0, colon), line.substring(colon + 1).strip());
        }
      }
    } finally {
      connection.disconnect();
    }
  }

  private void take(Map<String, String> event) throws IOException {
    String data = event.get("data");
    if ("gap".equals(event.get("event"))) {
      throw new IllegalStateException("A gap was announced, though all history is kept: " + data);
    }
    if (data != null && !event.containsKey("event")) {
      JsonNode message = Json.mapper().readTree(data);
      history.delivered(
          number,
          new History.Delivery(
              message.path("channel").asText(),
              message.path("seq").asLong(),
              message.at("/data/guid").asText()));
    }
    cursor = event.getOrDefault("id", cursor);
  }
}
