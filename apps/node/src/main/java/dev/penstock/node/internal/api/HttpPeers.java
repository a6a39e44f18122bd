package dev.penstock.node.internal.api;

import com.google.common.base.Suppliers;
import dev.penstock.node.Settings;
import dev.penstock.node.internal.access.Certificates;
import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.pipe.Peers;
import dev.penstock.pipe.UnavailableException;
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
  /** The library bounds each query itself. This is its longest bound, which is that of a view. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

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

  @Override
  public CompletableFuture<byte[]> ask(String address, byte[] query) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + PeerQueryRoute.PATH))
            .timeout(TIMEOUT)
            .header("Content-Type", PeerQueryRoute.CONTENT_TYPE)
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

  private static UnavailableException refusal(String address, int status) {
    return new UnavailableException(
        status == 401 || status == 403
            ? "The node at " + address + " refuses this one. Give them the same --admin-token."
            : "The node at " + address + " answered with HTTP " + status + ".");
  }
}
