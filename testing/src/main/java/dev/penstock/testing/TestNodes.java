package dev.penstock.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Provides settings for nodes in tests, and starts nodes as processes.
 *
 * <pre>{@code
 * try (Node node = Node.start(TestNodes.settings(folder, "apps=relay", "resp-port=0"))) { ... }
 * try (ChildProcess node = TestNodes.run(settings).awaitOutput(TestNodes.READY)) { ... }
 * }</pre>
 */
public final class TestNodes {
  /** What a node prints once it is ready. */
  public static final String READY = "Penstock is ready";

  static final String MAIN = "dev.penstock.node.Main";

  private TestNodes() {}

  /**
   * Returns a mutable map of settings. They use the shared broker, a new namespace with two
   * partitions, and a free HTTP port. The node does not drain, because many tests leave calls
   * hanging.
   *
   * @param more further settings such as {@code apps=relay}, which win over those defaults
   */
  public static Map<String, String> settings(Path dataFolder, String... more) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("data", dataFolder.toString());
    settings.put("bootstrap-servers", SharedBroker.bootstrapServers());
    settings.put("kafka-wait", "1m");
    settings.put("namespace", SharedBroker.newNamespace());
    settings.put("partitions", "2");
    settings.put("drain-timeout", "0");
    settings.put("http-port", String.valueOf(Ports.free()));
    for (String entry : more) {
      int split = entry.indexOf('=');
      settings.put(entry.substring(0, split), entry.substring(split + 1));
    }
    return settings;
  }

  /** Starts {@code penstock run} as a process, with these settings as its flags. */
  public static ChildProcess run(Map<String, String> settings, String... moreArguments) {
    List<String> arguments = new ArrayList<>(List.of("run"));
    settings.forEach((name, value) -> arguments.add("--" + name + "=" + value));
    arguments.addAll(List.of(moreArguments));
    return process(arguments.toArray(String[]::new));
  }

  /** Starts any {@code penstock} command as a process, on this JVM's class path. */
  public static ChildProcess process(String... arguments) {
    return ChildProcess.start(command(arguments));
  }

  /** Returns the command line of {@link #process}, so that its environment can be changed. */
  public static ProcessBuilder command(String... arguments) {
    return ChildProcess.javaCommand(List.of("-Xmx1g"), MAIN, arguments);
  }
}
