package dev.penstock.cli.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A loopback site with a feed at every path below {@code /feeds/}, whose one item has every field.
 * The feed {@code /feeds/pushed} names a WebSub hub. Any other path answers 202.
 */
final class FeedSite implements AutoCloseable {
  private final Instant published = Instant.now();
  private final List<String> authorizations = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  FeedSite() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  /** Returns the {@code Authorization} headers that it has been sent. */
  List<String> authorizations() {
    return List.copyOf(authorizations);
  }

  String feed(String path) {
    String hub = "<link rel='hub' href='%s'/>".formatted(url("/hub"));
    return """
        <feed xmlns="http://www.w3.org/2005/Atom">
          <title>Valley</title><link href="%1$s/home"/><link rel="self" href="%1$s"/>%2$s
          <entry>
            <id>%1$s/1</id><title>Turbine hall reopens after spring flood</title>
            <link href="%1$s/1"/><author><name>Desk</name></author><category term="energy"/>
            <link rel="enclosure" href="%1$s/1.mp3" type="audio/mpeg" length="9"/>
            <summary>It is dry.</summary><content type="html">The hall is dry again.</content>
            <published>%3$s</published><updated>%3$s</updated>
          </entry>
        </feed>
        """
        .formatted(url(path), path.equals("/feeds/pushed") ? hub : "", published);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      authorizations.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
      String path = exchange.getRequestURI().getPath();
      boolean isFeed = path.startsWith("/feeds/");
      byte[] body = (isFeed ? feed(path) : "{}").getBytes(UTF_8);
      exchange.sendResponseHeaders(isFeed ? 200 : 202, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
