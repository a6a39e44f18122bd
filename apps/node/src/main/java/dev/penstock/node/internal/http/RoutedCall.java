package dev.penstock.node.internal.http;

import com.google.common.primitives.Longs;
import dev.penstock.node.Call;
import dev.penstock.node.Caller;
import dev.penstock.node.Json;
import dev.penstock.node.Problem;
import dev.penstock.node.Setting;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * The {@link Call} of one Vert.x request.
 *
 * @param eventLoop the event loop that serves the request
 */
record RoutedCall(RoutingContext context, Caller caller, Context eventLoop) implements Call {
  private static final int MAX_JSON_BYTES = 1 << 20;

  @Override
  public String path(String name) {
    return Objects.requireNonNull(context.pathParam(name), name);
  }

  @Override
  public Optional<String> query(String name) {
    return context.queryParam(name).stream().findFirst();
  }

  @Override
  public <T> Optional<T> query(String name, Function<String, T> parser) {
    try {
      return query(name).map(parser);
    } catch (IllegalArgumentException e) {
      throw Problem.badRequest("Wrong value for " + name + ": " + e.getMessage() + ".");
    }
  }

  @Override
  public int limit() {
    return query("limit", Setting.between(1, 1000)).orElse(100);
  }

  @Override
  public Future<Buffer> body(int maxBytes) {
    HttpServerRequest request = context.request();
    Long declared = Longs.tryParse(String.valueOf(request.getHeader("Content-Length")));
    if (declared != null && declared > maxBytes) {
      return Future.failedFuture(tooLarge(maxBytes));
    }
    Promise<Buffer> whole = Promise.promise();
    Buffer body = Buffer.buffer();
    request
        .handler(
            chunk -> {
              if (chunk.length() > maxBytes - body.length()) {
                request.handler(discarded -> {});
                whole.tryFail(tooLarge(maxBytes));
              } else {
                body.appendBuffer(chunk);
              }
            })
        .exceptionHandler(whole::tryFail)
        .endHandler(end -> whole.tryComplete(body))
        .resume();
    return whole.future();
  }

  @Override
  public <T> Future<T> json(Class<T> type) {
    return body(MAX_JSON_BYTES).map(body -> JsonBodies.read(body.getBytes(), type));
  }

  @Override
  public <T> Future<T> on(CompletionStage<T> stage) {
    return Future.fromCompletionStage(stage, eventLoop);
  }

  @Override
  public void reply(int status, Object value) {
    String json = Json.write(value);
    context
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .putHeader("Cache-Control", "no-store")
        .end(json);
  }

  @Override
  public void reply(int status, Future<?> outcome) {
    outcome
        .map(
            value -> {
              if (value == null) {
                context.response().setStatusCode(status).end();
              } else {
                reply(status, value);
              }
              return status;
            })
        .onFailure(this::fail);
  }

  @Override
  public void fail(Throwable cause) {
    ProblemReplies.send(context, cause);
  }

  private static Problem tooLarge(int maxBytes) {
    return new Problem(413, "too-large", "The body is over the limit of " + maxBytes + " bytes.");
  }
}
