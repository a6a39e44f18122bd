package dev.penstock.bench.news;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Polls feeds with their ETags, on the HTTP client that a node uses, and does nothing else. */
final class BareClient implements AutoCloseable {
  private final Vertx vertx;
  private final Context loop;
  private final HttpClient client;
  private final AtomicLong failures = new AtomicLong();
  private final IntFunction<String> urls;
  private final @Nullable String[] etags;
  private final int lanes;
  private volatile boolean resting;

  /** Each of the {@code lanes} has one request out at a time. */
  BareClient(int feeds, IntFunction<String> urls, int lanes) {
    this(feeds, urls, lanes, new VertxOptions(), new HttpClientOptions());
  }

  BareClient(
      int feeds,
      IntFunction<String> urls,
      int lanes,
      VertxOptions vertxOptions,
      HttpClientOptions clientOptions) {
    vertx = Vertx.vertx(vertxOptions);
    loop = vertx.getOrCreateContext();
    client = vertx.createHttpClient(clientOptions, new PoolOptions().setHttp1MaxSize(lanes));
    this.urls = urls;
    this.etags = new String[feeds];
    this.lanes = Math.min(feeds, lanes);
  }

  void start() {
    resting = false;
    loop.runOnContext(
        started -> {
          for (int lane = 0; lane < lanes; lane++) {
            pollFrom(lane);
          }
        });
  }

  void rest() {
    resting = true;
  }

  long failures() {
    return failures.get();
  }

  private void pollFrom(int feed) {
    if (resting) {
      return;
    }
    RequestOptions request = new RequestOptions().setAbsoluteURI(urls.apply(feed));
    if (etags[feed] != null) {
      request.putHeader("If-None-Match", etags[feed]);
    }
    client
        .request(request)
        .compose(connected -> connected.send().compose(head -> head.body().map(head)))
        .onComplete(
            (response, failure) -> {
              if (failure != null) {
                failures.incrementAndGet();
              } else if (response.statusCode() == 200) {
                etags[feed] = response.getHeader("ETag");
              }
              pollFrom(feed + lanes < etags.length ? feed + lanes : feed % lanes);
            });
  }

  @Override
  public void close() {
    rest();
    vertx.close().await();
  }
}
