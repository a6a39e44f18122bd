package dev.penstock.node;

import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.node.internal.settings.SettingSources;
import dev.penstock.node.internal.settings.UsageFailure;
import java.util.Map;
import picocli.CommandLine.Option;

/**
 * A picocli {@code @Mixin} that finds the JWT secret as a node does: in a flag, a variable or the
 * config file.
 *
 * <pre>{@code
 * byte[] key = secretOptions.secret().getBytes(UTF_8); // secretOptions is a field that is marked as a mixin.
 * }</pre>
 */
public final class JwtSecretOptions {
  @Option(
      names = "--jwt-secret",
      paramLabel = "SECRET",
      description = "The node's secret. Default: PENSTOCK_JWT_SECRET, or the config file's.")
  private String secret = "";

  @Option(names = "--config", paramLabel = "FILE", description = "The node's config file.")
  private String config = "";

  /** Makes the mixin, whose fields picocli then sets. */
  public JwtSecretOptions() {}

  /** Returns the secret, or throws a {@link Failure} that says how to give one. */
  public String secret() {
    Map<String, String> flags =
        Map.of(NodeSettings.JWT_SECRET.name(), secret, NodeSettings.CONFIG.name(), config);
    return SettingSources.of(flags, System.getenv())
        .get(NodeSettings.JWT_SECRET)
        .orElseThrow(
            () ->
                new UsageFailure(
                    "Give the node's secret with --jwt-secret, PENSTOCK_JWT_SECRET or --config."));
  }
}
