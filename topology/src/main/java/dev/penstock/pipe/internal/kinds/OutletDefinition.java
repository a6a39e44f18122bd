package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.pipes.OutletPipe;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.step.ValueFormat;
import org.apache.kafka.common.serialization.Serde;

/** The pipe at which jobs end. */
public record OutletDefinition<V>(Serde<V> serde) implements PipeDefinition {
  /** Returns the format of the results of a pipeline that takes jobs, with their topic. */
  public static ValueFormat<?> resultFormat(Graph graph, String namespace) {
    PipeNode outlet = graph.ofKind("outlet").get(0);
    return outlet.definition().originFormat(outlet, namespace);
  }

  @Override
  public String kind() {
    return "outlet";
  }

  @Override
  public Pipe create(PipeContext context) {
    return new OutletPipe<>(context, originFormat(context.node(), context.namespace()));
  }

  @Override
  public ValueFormat<V> originFormat(PipeNode node, String namespace) {
    return new ValueFormat<>(serde, Names.outlet(namespace, node.set().pipeline(), node.name()));
  }

  @Override
  public Arrival check(PipeNode node, Arrival arrival) {
    if (!arrival.inJob()) {
      throw node.mistake("is an outlet that records of no job reach");
    }
    if (arrival.splits() > 0) {
      throw node.mistake("is an outlet that the parts of a split reach: merge them first");
    }
    return arrival;
  }

  @Override
  public boolean awaitsReports() {
    return true;
  }
}
