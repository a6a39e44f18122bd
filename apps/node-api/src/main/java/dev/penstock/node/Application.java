package dev.penstock.node;

import dev.penstock.pipe.Pipeline;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Pipelines, with the settings and routes that go with them, for a node to host.
 *
 * <p>Name the class in {@code META-INF/services/dev.penstock.node.Application}. Each node makes its
 * own instance, and calls it from one thread that may block, in this order: {@link #read}, {@link
 * #pipelines}, {@link #start}, {@link #isReady}, {@link #demo}, {@link #close}. Any of these may
 * throw a {@link Failure} to stop the node with a one-line message.
 *
 * <pre>{@code
 * public final class Orders implements Application {
 *   public String name() {
 *     return "orders";
 *   }
 *
 *   public List<Pipeline> pipelines(Setup setup) {
 *     return List.of(OrderPipeline.build());
 *   }
 * }
 * }</pre>
 */
public interface Application extends AutoCloseable {
  /** Returns the name that {@code --apps} knows it by. */
  String name();

  /** Returns the names of the applications that are hosted whenever this one is, and before it. */
  default List<String> requires() {
    return List.of();
  }

  /** Returns its own settings. Each becomes a flag, a variable and a key of the config file. */
  default List<Setting<?>> settings() {
    return List.of();
  }

  /**
   * Reads the files named after {@code penstock run}, before anything has started. Not called when
   * there are none.
   *
   * @return what to do with them once the application is ready, or empty if it takes no files
   */
  default Optional<Runnable> read(List<Path> files) {
    return Optional.empty();
  }

  /**
   * Builds its pipelines. This opens no port and does not talk to Kafka: {@code penstock kafka
   * plan} calls it too, and starts nothing.
   */
  List<Pipeline> pipelines(Setup setup);

  /** Adds routes and opens listeners. The topics exist; the pipe sets may still be starting. */
  default void start(NodeContext node) {}

  /** Says whether it has caught up. Asked repeatedly until it first says yes. */
  default boolean isReady() {
    return true;
  }

  /**
   * Returns an OpenAPI 3.1 fragment in YAML or JSON, with the {@code paths} and {@code components}
   * of its routes. It may refer to {@code #/components/responses/Problem}.
   */
  default Optional<URL> openApi() {
    return Optional.empty();
  }

  /** Returns the defaults that {@code penstock demo} changes, by setting name. */
  default Map<String, String> demoSettings() {
    return Map.of();
  }

  /** Starts whatever keeps {@code penstock demo} busy, and returns. The node is ready. */
  default void demo(NodeContext node) {}

  /** Stops what it started. Called before the pipe sets stop, also when starting failed midway. */
  @Override
  default void close() {}
}
