package dev.penstock.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.node.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Publishes feeds on loopback. A feed that has never posted is a 404. */
final class Site implements AutoCloseable {
  private final Map<String, List<Map<String, String>>> feeds = new ConcurrentHashMap<>();
  private final HttpServer server;

  Site() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url(String feed) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + feed;
  }

  /** Adds an item, or edits the one that has this id. */
  void post(String feed, String id, String title) {
    List<Map<String, String>> items =
        feeds.computeIfAbsent(feed, f -> new CopyOnWriteArrayList<>());
    items.removeIf(item -> item.get("id").equals(id));
    items.add(
        0, Map.of("id", id, "title", title, "summary", title + ".", "url", url(feed) + "/" + id));
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String feed = exchange.getRequestURI().getPath().substring(1);
      byte[] body =
          Json.write(Map.of("title", feed, "items", feeds.getOrDefault(feed, List.of())))
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(feeds.containsKey(feed) ? 200 : 404, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
