package dev.penstock.node.internal.hosting;

import dev.penstock.node.Durations;
import dev.penstock.node.internal.folder.DataFolder;
import dev.penstock.pipe.PipeControl;
import dev.penstock.pipe.PipeHost;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes a node's pipes once their calls in flight have finished, and says what it waits for. */
record PipeDrain(PipeHost host, Duration timeout, MeterRegistry meters, DataFolder folder)
    implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipeDrain.class);

  @Override
  public void close() {
    // The pipes go on writing while they drain, and the last room on a disk is needed to stop.
    Duration limit = folder.fullDisk().isPresent() ? Duration.ZERO : timeout;
    List<String> busy = pipesWithUnfinishedCalls();
    if (!limit.isZero() && !busy.isEmpty()) {
      LOG.info(
          "Waiting up to {} for any calls in flight in {}.",
          Durations.format(limit),
          String.join(", ", busy));
    }
    host.close(limit);
  }

  /** Reads this node's own meters, because the registry's heartbeats may be half a second old. */
  private List<String> pipesWithUnfinishedCalls() {
    Set<String> holding =
        meters.find("penstock.pipe.pending").gauges().stream()
            .filter(gauge -> gauge.value() > 0)
            .map(gauge -> gauge.getId().getTag("pipeline") + "." + gauge.getId().getTag("pipe"))
            .collect(Collectors.toSet());
    return host.pipes().stream().map(PipeControl::name).filter(holding::contains).toList();
  }
}
