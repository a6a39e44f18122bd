package dev.penstock.bench.news;

import dev.penstock.testing.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbered feeds on many loopback addresses, each of which is a domain to a poller. Linux answers
 * on all of 127.0.0.0/8; other systems need aliases.
 */
final class Farm implements AutoCloseable {
  private static final int HOSTS_PER_BLOCK = 250;

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final AtomicLong requests = new AtomicLong();
  private final int port = Ports.free();
  private final int hosts;
  private volatile Pause pause = new Pause(Instant.EPOCH, Duration.ZERO);

  private record Pause(Instant end, Duration length) {}

  /** Answers the requests for all feeds, on one thread. */
  interface Publisher {
    void answer(int feed, HttpServerRequest request);
  }

  Farm(int hosts, Publisher publisher) {
    this(hosts, new HttpServerOptions(), publisher);
  }

  Farm(int hosts, HttpServerOptions options, Publisher publisher) {
    this.hosts = hosts;
    for (int host = 0; host < hosts; host++) {
      vertx
          .createHttpServer(options)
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

  int port() {
    return port;
  }

  /** Returns a feed's URL, when the feeds are dealt out to the hosts in turn. */
  String url(int feed) {
    return url(feed % hosts, feed);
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

  @Override
  public void close() {
    vertx.close().await();
  }
}
