package dev.penstock.node;

import dev.penstock.node.internal.hosting.InstalledApplications;
import dev.penstock.node.internal.hosting.RunningNode;
import dev.penstock.node.internal.settings.SettingSources;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A node inside this process: what {@code penstock run} starts, with no signal handling and no
 * reading of the environment.
 *
 * <pre>{@code
 * try (Node node = Node.start(Map.of("apps", "factorial", "http-port", "0"))) {
 *   node.client().send("POST", "/api/pipelines/factorial-sum/jobs?wait=30s", 10);
 * }
 * }</pre>
 */
public interface Node extends AutoCloseable {
  /**
   * Starts a node, and returns once it is ready.
   *
   * @param settings by the names of their flags, without the dashes
   * @throws Failure if it cannot start
   */
  static Node start(Map<String, String> settings) {
    return start(settings, List.of());
  }

  /**
   * As {@link #start(Map)}, with applications that no service file names. They take the place of
   * installed ones of the same name, and are the default of {@code apps}.
   */
  static Node start(Map<String, String> settings, List<? extends Application> own) {
    SettingSources sources = SettingSources.of(settings, Map.of());
    return RunningNode.start(
        new InstalledApplications(sources, own).configure(sources),
        List.of(),
        new CompletableFuture<>());
  }

  /** Returns the address of its HTTP API, with no path. */
  URI url();

  /** Returns a client of its HTTP API that has the admin token. */
  ApiClient client();

  /** Returns what its applications see of it. */
  NodeContext context();

  /**
   * Returns the hosted application that is a {@code type}.
   *
   * @throws IllegalArgumentException if there is none
   */
  <T> T application(Class<T> type);

  /** Completes when the node is closed, or fails with the reason why it cannot go on. */
  CompletableFuture<Void> stopped();

  /** Commits what is finished, and stops everything that the node started. */
  @Override
  void close();
}
