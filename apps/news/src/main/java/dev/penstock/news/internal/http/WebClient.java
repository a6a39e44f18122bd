package dev.penstock.news.internal.http;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;

/**
 * Makes single requests, and follows no redirect. It has threads of its own, so that handshakes and
 * large bodies do not delay the node's subscribers. Thread-safe.
 */
public final class WebClient implements AutoCloseable {
  private static final int MAX_HEADER_BYTES = 64 * 1024;
  private static final int KEEP_ALIVE_SECONDS = 4;
  private static final int ADDRESSES_TRIED = 3;

  private final ClientSettings settings;
  private final DownloadBudget budget;
  private final GuardedResolver resolver;
  private final Vertx vertx;
  private final Context loop;
  private final HttpClient client;

  /** Owned by the event loop. */
  private final Set<HttpConnection> used = Collections.newSetFromMap(new WeakHashMap<>());

  /**
   * Starts the client's threads.
   *
   * @param connections the most requests that will be in flight at once
   */
  public WebClient(ClientSettings settings, DownloadBudget budget, int connections) {
    this.settings = settings;
    this.budget = budget;
    resolver = new GuardedResolver(settings.allowed());
    vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    loop = vertx.getOrCreateContext();
    client =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setForceSni(true)
                .setMaxHeaderSize(MAX_HEADER_BYTES)
                .setMaxChunkSize(MAX_HEADER_BYTES)
                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                .setConnectTimeout((int) (settings.deadline().toMillis() / ADDRESSES_TRIED)),
            new PoolOptions().setHttp1MaxSize(connections));
  }

  /** Returns the moment by which an exchange that starts now must be over. */
  public Instant deadline() {
    return Instant.now().plus(settings.deadline());
  }

  /** Sends a GET. The future fails with what {@link Fault#of} can explain. */
  public CompletableFuture<Response> get(WebUrl url, MultiMap headers, Instant deadline) {
    return send(HttpMethod.GET, url, headers, Buffer.buffer(), deadline);
  }

  /** Posts a form that is already URL-encoded. */
  public CompletableFuture<Response> post(WebUrl url, String form, Instant deadline) {
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap().set("Content-Type", "application/x-www-form-urlencoded");
    return send(HttpMethod.POST, url, headers, Buffer.buffer(form), deadline);
  }

  private CompletableFuture<Response> send(
      HttpMethod method, WebUrl url, MultiMap headers, Buffer payload, Instant deadline) {
    RequestOptions request =
        new RequestOptions()
            .setMethod(method)
            .setSsl(url.secure())
            .setHost(url.host())
            .setPort(url.port())
            .setURI(url.target())
            .setHeaders(headers);
    if (!headers.contains("User-Agent")) {
      request.putHeader("User-Agent", settings.userAgent());
    }
    Transfer transfer = new Transfer(vertx, new Body(budget), settings.deadline(), used);
    loop.runOnContext(
        started ->
            transfer.run(
                () ->
                    Future.fromCompletionStage(resolver.resolve(url.host()), loop)
                        .compose(addresses -> connect(url, request, addresses)),
                payload,
                deadline));
    return transfer.response();
  }

  private Future<HttpClientRequest> connect(
      WebUrl url, RequestOptions request, List<InetAddress> addresses) {
    Proxy proxy = settings.proxy();
    if (proxy != null && proxy.carries(url)) {
      // A name that is unknown here is left to the proxy: such networks often have no outside DNS.
      return client.request(request.setProxyOptions(proxy.options()));
    }
    if (addresses.isEmpty()) {
      throw new Fault(Fault.Kind.NETWORK_ERROR, "Unknown host " + url.host());
    }
    Future<HttpClientRequest> connected = connect(request, addresses.get(0));
    for (InetAddress next : addresses.subList(1, Math.min(ADDRESSES_TRIED, addresses.size()))) {
      connected = connected.recover(first -> connect(request, next).recover(x -> fail(first)));
    }
    return connected;
  }

  private Future<HttpClientRequest> connect(RequestOptions request, InetAddress address) {
    InetSocketAddress server = new InetSocketAddress(address, request.getPort());
    return client.request(
        new RequestOptions(request).setServer(SocketAddress.inetSocketAddress(server)));
  }

  private static Future<HttpClientRequest> fail(Throwable cause) {
    return Future.failedFuture(cause);
  }

  @Override
  public void close() {
    resolver.close();
    vertx.close().await();
  }
}
