package dev.penstock.node.internal.http;

import com.google.common.base.Throwables;
import dev.penstock.node.Json;
import dev.penstock.node.Problem;
import dev.penstock.pipe.UnavailableException;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a failed request with an RFC 9457 problem document. */
final class ProblemReplies {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemReplies.class);

  private record Document(String type, String title, int status, String detail) {}

  private ProblemReplies() {}

  static void send(RoutingContext context, Throwable cause) {
    HttpServerResponse response = context.response();
    if (response.ended() || response.closed() || cause instanceof HttpClosedException) {
      return;
    }
    Problem problem = explain(context, cause);
    if (response.headWritten()) {
      response.reset();
      return;
    }
    response.setStatusCode(problem.status()).putHeader("Content-Type", "application/problem+json");
    if (problem.status() == 401) {
      response.putHeader("WWW-Authenticate", "Bearer");
    }
    problem
        .retryAfter()
        .ifPresent(delay -> response.putHeader("Retry-After", "" + Math.max(1, delay.toSeconds())));
    response.end(
        Json.write(
            new Document(
                Problem.TYPE_PREFIX + problem.kind(),
                response.getStatusMessage(),
                problem.status(),
                problem.detail())));
  }

  private static Problem explain(RoutingContext context, Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof Problem problem) {
        return problem;
      }
      if (cause instanceof UnavailableException) {
        return Problem.unavailable(String.valueOf(cause.getMessage()));
      }
      if (cause instanceof RejectedExecutionException) {
        return Problem.unavailable("The node is stopping or too busy. Try again.");
      }
      if (cause instanceof TimeoutException || cause instanceof RetriableException) {
        return Problem.unavailable("Kafka did not answer in time. Try again.");
      }
    }
    // Only the path is logged, because the query may hold a token.
    LOG.error("{} {} failed", context.request().method(), context.request().path(), failure);
    return new Problem(500, "internal", "The node failed to answer; its log has the cause.");
  }
}
