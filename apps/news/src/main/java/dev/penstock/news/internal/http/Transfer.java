package dev.penstock.news.internal.http;

import com.google.common.primitives.Longs;
import dev.penstock.news.internal.parse.FeedParser;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request and its response, ended by one deadline. It runs on the client's event loop. */
final class Transfer {
  /** A body of no interest is read up to this size, which keeps the connection for the next. */
  private static final int MAX_DISCARDED = 16 * 1024;

  private final Vertx vertx;
  private final Body body;
  private final Duration allowedTime;
  private final CompletableFuture<Response> response = new CompletableFuture<>();
  private @Nullable HttpClientRequest request;
  private long timer;
  private long discarded;

  Transfer(Vertx vertx, Body body, Duration allowedTime) {
    this.vertx = vertx;
    this.body = body;
    this.allowedTime = allowedTime;
  }

  CompletableFuture<Response> response() {
    return response;
  }

  void run(Future<HttpClientRequest> connecting, Buffer payload, Instant deadline) {
    timer =
        vertx.setTimer(
            Math.max(1, Duration.between(Instant.now(), deadline).toMillis()),
            id ->
                fail(
                    new Fault(
                        Fault.Kind.TIMEOUT,
                        "Timed out: no whole answer in "
                            + allowedTime.toMillis() / 1000.0
                            + " s")));
    connecting.onComplete(connected -> send(connected, payload), this::fail);
  }

  private void send(HttpClientRequest connected, Buffer payload) {
    request = connected;
    // The same failure reaches the response's future.
    connected.exceptionHandler(failure -> {});
    if (response.isDone()) {
      hangUp();
    } else {
      (payload.length() == 0 ? connected.send() : connected.send(payload))
          .onComplete(this::receive, this::fail);
    }
  }

  private void receive(HttpClientResponse head) {
    boolean wanted = head.statusCode() / 100 == 2;
    head.exceptionHandler(failure -> interrupted(head, wanted, failure));
    head.handler(wanted ? this::keep : chunk -> discard(head, chunk));
    head.endHandler(end -> finish(head, /* complete= */ true));
    String length = head.getHeader("Content-Length");
    Long announced = length == null ? null : Longs.tryParse(length);
    if (wanted && announced != null && announced > FeedParser.MAX_BODY_BYTES) {
      fail(Fault.tooLarge());
    }
  }

  private void keep(Buffer chunk) {
    if (response.isDone()) {
      return;
    }
    try {
      if (body.size() + chunk.length() > FeedParser.MAX_BODY_BYTES) {
        throw Fault.tooLarge();
      }
      body.append(chunk.getBytes());
    } catch (Fault | UncheckedIOException e) {
      fail(e);
    }
  }

  private void discard(HttpClientResponse head, Buffer chunk) {
    discarded += chunk.length();
    if (discarded > MAX_DISCARDED && !response.isDone()) {
      finish(head, /* complete= */ false);
      hangUp();
    }
  }

  private void interrupted(HttpClientResponse head, boolean wanted, Throwable failure) {
    if (wanted && body.size() == 0) {
      fail(failure);
    } else {
      finish(head, /* complete= */ false);
    }
  }

  private void finish(HttpClientResponse head, boolean complete) {
    vertx.cancelTimer(timer);
    response.complete(
        new Response(head.statusCode(), head.headers(), body, complete, Instant.now()));
  }

  private void fail(Throwable failure) {
    if (!response.isDone()) {
      vertx.cancelTimer(timer);
      body.close();
      response.completeExceptionally(failure);
      hangUp();
    }
  }

  private void hangUp() {
    if (request != null) {
      request.reset();
    }
  }
}
