package dev.penstock.node.internal.api;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Routes;
import dev.penstock.pipe.PipeHost;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The route that answers what other nodes send through {@link HttpPeers}.
 *
 * <p>A query of a view runs a user's code, which can block for seconds. So each query has a thread
 * to itself. On Vert.x's few workers, slow queries would hold up reads of stores and the metrics.
 */
public final class PeerQueryRoute implements AutoCloseable {
  static final String PATH = "/api/peer-queries";
  static final String CONTENT_TYPE = "application/octet-stream";

  private static final int MAX_QUERY_BYTES = 4 << 20;

  /** A query beyond this many gets a 503. */
  private static final int MAX_QUERIES_AT_ONCE = 1024;

  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_QUERIES_AT_ONCE,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("penstock-peer-%d").setDaemon(true).build());

  public void addTo(Routes routes, PipeHost host) {
    routes.add(HttpMethod.POST, PATH, Audience.ADMIN, call -> answer(host, call));
  }

  @Override
  public void close() {
    threads.shutdown();
  }

  private void answer(PipeHost host, Call call) {
    HttpServerResponse response = call.context().response();
    call.body(MAX_QUERY_BYTES)
        .map(query -> CompletableFuture.supplyAsync(() -> host.answer(query.getBytes()), threads))
        .compose(call::on)
        .compose(
            reply -> response.putHeader("Content-Type", CONTENT_TYPE).end(Buffer.buffer(reply)))
        .onFailure(call::fail);
  }
}
