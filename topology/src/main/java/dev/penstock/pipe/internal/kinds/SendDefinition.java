package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.Route;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.pipes.SendPipe;
import java.util.List;

/** A pipe that writes to an exchange or a topic. */
public record SendDefinition<V>(Target<V> target) implements PipeDefinition {
  @Override
  public String kind() {
    return "send";
  }

  @Override
  public Pipe create(PipeContext context) {
    return new SendPipe<>(context, target);
  }

  @Override
  public List<Target<?>> targets() {
    return List.of(target);
  }

  /**
   * A tombstone must reach the partition of its key's values, and has no value to choose one by.
   */
  @Override
  public boolean takesTombstones() {
    Route<V> route = target.route();
    return route instanceof Route.ByKey || route instanceof Route.SamePartition;
  }

  @Override
  public Arrival check(PipeNode node, Arrival arrival) {
    return arrival.routedTo(target);
  }
}
