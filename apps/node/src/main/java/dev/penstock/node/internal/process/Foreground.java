package dev.penstock.node.internal.process;

import dev.penstock.node.internal.hosting.Choice;
import dev.penstock.node.internal.hosting.RunningNode;
import dev.penstock.node.internal.settings.NodeSettings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node until a signal or a failure stops it. */
final class Foreground {
  private static final Logger LOG = LoggerFactory.getLogger(Foreground.class);

  private Foreground() {}

  static void run(Choice choice, List<Path> files, Consumer<RunningNode> onReady, PrintWriter out) {
    if (choice.settings().get(NodeSettings.VERBOSE)) {
      Logs.beVerbose();
    }
    try (RunningNode node = RunningNode.start(choice, files, StopSignals.listen())) {
      onReady.accept(node);
      LOG.info(
          "Node {} uses the namespace {} on Kafka at {}.",
          node.context().nodeId(),
          node.context().namespace(),
          node.context().kafkaConfig().get("bootstrap.servers"));
      out.println("Penstock is ready. The console is at " + node.url() + "/");
      node.awaitEnd();
      LOG.info("Stopping.");
    } catch (CancellationException e) {
      LOG.info("Stopped before it was ready.");
    }
  }
}
