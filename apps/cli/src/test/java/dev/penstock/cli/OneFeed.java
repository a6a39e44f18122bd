package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.penstock.node.ApiClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;

/** A loopback publisher of one feed with one item. */
final class OneFeed implements AutoCloseable {
  static final String TITLE = "Café opens by the dam";

  private static final byte[] DOCUMENT =
      """
      <rss version="2.0"><channel><title>Valley</title>
      <item><guid>1</guid><title>%s</title></item>
      </channel></rss>
      """
          .formatted(TITLE)
          .getBytes(UTF_8);

  private final HttpServer server;

  OneFeed() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/feed",
        exchange -> {
          exchange.sendResponseHeaders(200, DOCUMENT.length);
          exchange.getResponseBody().write(DOCUMENT);
          exchange.close();
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/feed";
  }

  static void awaitItemAt(ApiClient node) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                node.get("/api/channels/news_all?last=9")
                    .findValuesAsText("title")
                    .contains(TITLE));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
