package dev.penstock.bench.news;

import static java.util.stream.Collectors.joining;

import dev.penstock.testing.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbered feeds on many loopback addresses, each of which is a domain to a poller. Linux answers
 * on all of 127.0.0.0/8; other systems need aliases.
 */
final class Farm implements AutoCloseable {
  /** How many items a document holds. */
  static final int LENGTH = 20;

  private static final int HOSTS_PER_BLOCK = 250;
  private static final long FIRST_DATE = Instant.parse("2026-01-01T00:00:00Z").getEpochSecond();
  private static final String TEXT =
      "The council met on Tuesday to weigh the plan, and a vote is expected next month. ".repeat(4);

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final AtomicLong requests = new AtomicLong();
  private final int port = Ports.free();
  private volatile Pause pause = new Pause(Instant.EPOCH, Duration.ZERO);

  private record Pause(Instant end, Duration length) {}

  /** Answers the requests for all feeds, on one thread. */
  interface Publisher {
    void answer(int feed, HttpServerRequest request);
  }

  Farm(int hosts, Publisher publisher) {
    for (int host = 0; host < hosts; host++) {
      vertx
          .createHttpServer()
          .requestHandler(
              request -> {
                requests.incrementAndGet();
                int feed = Integer.parseInt(request.path().substring(1));
                Pause last = pause;
                if (Instant.now().isBefore(last.end())) {
                  vertx.setTimer(last.length().toMillis(), id -> publisher.answer(feed, request));
                } else {
                  publisher.answer(feed, request);
                }
              })
          .listen(port, address(host))
          .await();
    }
  }

  static String address(int host) {
    return "127.0." + (1 + host / HOSTS_PER_BLOCK) + "." + (1 + host % HOSTS_PER_BLOCK);
  }

  String url(int host, int feed) {
    return "http://" + address(host) + ":" + port + "/" + feed;
  }

  long requests() {
    return requests.get();
  }

  /** Answers nothing for a while, and then goes on with the requests as far apart as they came. */
  void pause(Duration length) {
    pause = new Pause(Instant.now().plus(length), length);
  }

  static String guid(int feed, int item) {
    return feed + "-" + item;
  }

  /** Answers for a feed that has posted items 1 to {@code newest}: with the latest, or 304. */
  static void serve(HttpServerRequest request, int feed, int newest) {
    String etag = "\"" + newest + "\"";
    if (etag.equals(request.getHeader("If-None-Match"))) {
      request.response().setStatusCode(304).end();
      return;
    }
    StringBuilder rss = new StringBuilder("<rss version=\"2.0\"><channel><title>Feed ");
    rss.append(feed).append("</title>");
    for (int item = newest; item > Math.max(0, newest - LENGTH); item--) {
      String guid = guid(feed, item);
      rss.append("<item><guid>").append(guid).append("</guid>");
      rss.append("<link>https://news.example/").append(guid).append("</link>");
      rss.append("<title>").append(headline(feed, item)).append("</title>");
      rss.append("<pubDate>").append(Instant.ofEpochSecond(FIRST_DATE + item)).append("</pubDate>");
      rss.append("<description>").append(TEXT).append("</description></item>");
    }
    request
        .response()
        .putHeader("ETag", etag)
        .putHeader("Content-Type", "application/rss+xml; charset=utf-8")
        .end(rss.append("</channel></rss>").toString());
  }

  /** Six words out of 50,000, so that few headlines are about the same thing. */
  private static String headline(int feed, int item) {
    SplittableRandom words = new SplittableRandom((long) feed << 32 | item);
    return words
        .ints(6, 50_000, 100_000)
        .mapToObj(n -> "w" + Integer.toString(n, 36))
        .collect(joining(" "));
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
