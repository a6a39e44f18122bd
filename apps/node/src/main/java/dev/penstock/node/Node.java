package dev.penstock.node;

import dev.penstock.node.internal.hosting.InstalledApplications;
import dev.penstock.node.internal.hosting.RunningNode;
import dev.penstock.node.internal.settings.SettingSources;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A node inside this process. It is the same as the one that {@code penstock run} starts, except
 * that it handles no signals and reads no environment variables.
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
   * @param settings the values of settings, keyed by their flags without the leading dashes
   * @throws Failure if it cannot start
   */
  static Node start(Map<String, String> settings) {
    return start(settings, List.of());
  }

  /**
   * Starts a node with applications that you have made yourself, and returns once it is ready. They
   * replace any installed applications of the same name. Unless the setting {@code apps} is given,
   * they are the ones that the node hosts.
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

  /** Returns the context that the node gives to its applications. */
  NodeContext context();

  /**
   * Returns the hosted application that is an instance of {@code type}.
   *
   * @throws IllegalArgumentException if there is none
   */
  <T> T application(Class<T> type);

  /**
   * Returns a future that completes when the node is closed. If the node cannot go on, the future
   * fails with the reason.
   */
  CompletableFuture<Void> stopped();

  /**
   * Waits for the calls in flight, up to the setting {@code drain-timeout}. It then commits the
   * work that is finished, and stops everything that the node started.
   */
  @Override
  void close();
}
