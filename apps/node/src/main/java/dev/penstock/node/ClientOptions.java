package dev.penstock.node;

import dev.penstock.node.internal.access.Certificates;
import dev.penstock.node.internal.settings.NodeSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of every command that talks to a running node, as a picocli {@code @Mixin}.
 *
 * <pre>{@code
 * ApiClient api = clientOptions.client(); // clientOptions is a field that is marked as a mixin.
 * out.println(api.get("/api/sets"));
 * }</pre>
 */
public final class ClientOptions {
  @Option(
      names = "--server",
      paramLabel = "URL",
      defaultValue = "${env:PENSTOCK_SERVER:-http://127.0.0.1:8470}",
      description = "The node to talk to. Default: PENSTOCK_SERVER, or http://127.0.0.1:8470.")
  private String server;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "The admin token or a JWT. Default: PENSTOCK_TOKEN, or PENSTOCK_ADMIN_TOKEN.")
  private @Nullable String token;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      defaultValue = "${env:PENSTOCK_TLS_CA}",
      description = "PEM certificates to trust in place of the JVM's.")
  private @Nullable Path authorities;

  @Option(names = "--json", description = "Prints JSON, one value a line.")
  private boolean json;

  /** Makes the mixin, whose fields picocli then sets. */
  public ClientOptions() {}

  /** Says whether the user asked for JSON. */
  public boolean json() {
    return json;
  }

  /** Returns a client for the chosen node. */
  public ApiClient client() {
    return new ApiClient(
        Certificates.client(Optional.ofNullable(authorities)),
        serverUrl(),
        Optional.ofNullable(token)
            .or(() -> Optional.ofNullable(System.getenv("PENSTOCK_TOKEN")))
            .or(() -> Optional.ofNullable(System.getenv("PENSTOCK_ADMIN_TOKEN")))
            .map(String::strip)
            .filter(given -> !given.isEmpty()));
  }

  private URI serverUrl() {
    try {
      return NodeSettings.webAddress(server.contains("://") ? server : "http://" + server);
    } catch (IllegalArgumentException e) {
      throw new Failure("--server is an address such as http://127.0.0.1:8470, not " + server, e);
    }
  }
}
