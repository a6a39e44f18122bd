package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.calls.ConcurrencyLimiter;
import dev.penstock.pipe.internal.calls.Workers;
import dev.penstock.pipe.internal.graph.OffThread;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.meters.SetMeters;
import dev.penstock.pipe.internal.step.Router;
import dev.penstock.pipe.internal.step.ValueFormat;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.DoubleSupplier;
import org.apache.kafka.common.serialization.Serde;

/**
 * What the partitions of one set share on an instance.
 *
 * @param epoch tells this namespace from any earlier one of its name
 * @param jitter gives numbers in [0, 1)
 */
public record SetContext(
    PipeSet set,
    String namespace,
    String epoch,
    Router router,
    Workers workers,
    DoubleSupplier jitter,
    SetMeters meters,
    Map<String, ConcurrencyLimiter> limiter) {

  public static SetContext of(
      PipeSet set,
      String namespace,
      String epoch,
      Router router,
      Workers workers,
      DoubleSupplier jitter,
      MeterRegistry registry) {
    SetMeters meters = new SetMeters(registry, set);
    Map<String, ConcurrencyLimiter> limiter = new HashMap<>();
    for (PipeNode node : set.nodes()) {
      if (node.operation() instanceof OffThread<?, ?> pipe) {
        Executor executor = workers.executor(pipe.threads());
        limiter.put(
            node.name(),
            new ConcurrencyLimiter(
                pipe.rules().concurrency(), executor, meters.calls(node.name())));
      }
    }
    return new SetContext(set, namespace, epoch, router, workers, jitter, meters, limiter);
  }

  <V> ValueFormat<V> format(Serde<V> serde, String name) {
    return ValueFormat.of(serde, set, namespace, name);
  }
}
