package dev.penstock.node.internal.api;

import com.google.common.base.Suppliers;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.NodeContext;
import dev.penstock.node.Settings;
import dev.penstock.node.internal.access.Certificates;
import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.pipe.Peers;
import dev.penstock.pipe.UnavailableException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Sends the pipe library's queries to other nodes over HTTP. All nodes must have the same admin
 * token.
 */
public final class HttpPeers implements Peers {
  private static final String PATH = "/api/peer-queries";
  private static final String OCTET_STREAM = "application/octet-stream";
  private static final int MAX_QUERY_BYTES = 4 << 20;
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Supplier<HttpClient> http;
  private final Optional<String> token;

  public HttpPeers(Settings settings) {
    token = settings.get(NodeSettings.ADMIN_TOKEN);
    Optional<Path> authorities = settings.get(NodeSettings.TLS_CA);
    http = Suppliers.memoize(() -> Certificates.client(authorities));
    if (authorities.isPresent()) {
      // Read the certificates now, so that a bad file stops the start and not the first query.
      var unused = http.get();
    }
  }

  /** Adds the route that answers other nodes' queries. */
  public static void answerOn(NodeContext node) {
    node.routes().add(HttpMethod.POST, PATH, Audience.ADMIN, call -> answer(node, call));
  }

  @Override
  public CompletableFuture<byte[]> ask(String address, byte[] query) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + PATH))
            .timeout(TIMEOUT)
            .header("Content-Type", OCTET_STREAM)
            .POST(BodyPublishers.ofByteArray(query));
    token.ifPresent(bearer -> request.header("Authorization", "Bearer " + bearer));
    return http.get()
        .sendAsync(request.build(), BodyHandlers.ofByteArray())
        .handle(
            (reply, failure) -> {
              if (failure != null) {
                throw new UnavailableException(
                    "The node at " + address + " cannot be reached.", failure);
              }
              if (reply.statusCode() != 200) {
                throw refusal(address, reply.statusCode());
              }
              return reply.body();
            });
  }

  private static void answer(NodeContext node, Call call) {
    HttpServerResponse response = call.context().response();
    call.body(MAX_QUERY_BYTES)
        .compose(
            query ->
                node.vertx().executeBlocking(() -> node.pipes().answer(query.getBytes()), false))
        .compose(
            reply -> response.putHeader("Content-Type", OCTET_STREAM).end(Buffer.buffer(reply)))
        .onFailure(call::fail);
  }

  private static UnavailableException refusal(String address, int status) {
    return new UnavailableException(
        status == 401 || status == 403
            ? "The node at " + address + " refuses this one. Give them the same --admin-token."
            : "The node at " + address + " answered with HTTP " + status + ".");
  }
}
