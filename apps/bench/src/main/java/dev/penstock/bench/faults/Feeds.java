package dev.penstock.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Feeds on loopback whose documents are long enough to outlast any outage of a run. */
final class Feeds implements AutoCloseable {
  static final int COUNT = 6;
  private static final int LENGTH = 150;

  private final AtomicIntegerArray newest = new AtomicIntegerArray(COUNT);
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  Feeds() throws IOException {
    server.createContext("/", this::serve);
    server.start();
  }

  String url(int feed) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + feed;
  }

  /** Adds an item, and returns its guid. */
  String post(int feed) {
    return feed + "-" + newest.incrementAndGet(feed);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    int feed = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
    int latest = newest.get(feed);
    String etag = "\"" + latest + "\"";
    try (exchange) {
      if (etag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
        exchange.sendResponseHeaders(304, -1);
        return;
      }
      StringBuilder rss = new StringBuilder("<rss version=\"2.0\"><channel><title>Feed</title>");
      for (int item = latest; item > Math.max(0, latest - LENGTH); item--) {
        rss.append(
            "<item><guid isPermaLink=\"false\">%1$d-%2$d</guid><title>f%1$dn%2$d</title></item>"
                .formatted(feed, item));
      }
      byte[] body = rss.append("</channel></rss>").toString().getBytes(UTF_8);
      exchange.getResponseHeaders().add("ETag", etag);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
