package dev.penstock.node;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * One HTTP request that has passed the access checks. Ask for the body, if at all, before the
 * handler returns.
 *
 * <pre>{@code
 * routes.add(POST, "/api/orders", Audience.ADMIN, call ->
 *     call.reply(201, call.json(Order.class).compose(order -> call.on(orders.add(order)))));
 * }</pre>
 */
public interface Call {
  /** Returns the request and response themselves, for headers, streams and WebSockets. */
  RoutingContext context();

  Caller caller();

  /** Returns the decoded value of a path parameter. */
  String path(String name);

  /** Returns the first value of a query parameter. */
  Optional<String> query(String name);

  /** Parses a query parameter; an {@code IllegalArgumentException} becomes a 400 that names it. */
  <T> Optional<T> query(String name, Function<String, T> parser);

  /** Returns {@code ?limit=}, the size of a page: from 1 to 1,000, and 100 if not given. */
  int limit();

  /** Reads the body, whatever its content type. Fails with a 413 past {@code maxBytes}. */
  Future<Buffer> body(int maxBytes);

  /** Reads a JSON body of up to 1 MiB. Fails with a 400 that names the field at fault. */
  <T> Future<T> json(Class<T> type);

  /** Returns a future that completes on this request's event loop. */
  <T> Future<T> on(CompletionStage<T> stage);

  /** Answers with {@code value} as JSON. */
  void reply(int status, Object value);

  /** Answers with the outcome as JSON (null is no body), or {@linkplain #fail fails} with it. */
  void reply(int status, Future<?> outcome);

  /**
   * Answers with a problem document: a {@link Problem} as it is, a timeout or an outage as a 503,
   * and anything else as a 500, which is logged.
   */
  void fail(Throwable cause);
}
