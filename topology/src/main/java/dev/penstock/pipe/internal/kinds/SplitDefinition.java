package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.pipes.SplitPipe;
import dev.penstock.pipe.internal.query.JsonViews;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;

/** A pipe that turns each value into parts, which a later merge joins. */
public record SplitDefinition<V>(Serde<V> serde, Function<? super V, ? extends Stream<?>> parts)
    implements PipeDefinition {
  @Override
  public String kind() {
    return "split";
  }

  @Override
  public Pipe create(PipeContext context) {
    return new SplitPipe<>(context, this);
  }

  @Override
  public List<PipeStore> stores(PipeNode node, String namespace) {
    ValueFormat<?> format = originFormat(node, namespace);
    return List.of(
        PipeStore.of(
                node, StoreKind.SPLITS, bytes -> JsonViews.held(format, Codec.HELD.read(bytes)))
            .holding(serde, bytes -> Codec.HELD.read(bytes).getValue()),
        PipeStore.ofValues(node, StoreKind.FAILED_INPUTS, format));
  }

  @Override
  public ValueFormat<V> originFormat(PipeNode node, String namespace) {
    return node.set().format(serde, namespace, node.storedName());
  }

  @Override
  public Arrival check(PipeNode node, Arrival arrival) {
    return arrival.split();
  }

  @Override
  public boolean holdsBacklog() {
    return true;
  }

  @Override
  public void registerMeters(PipeMeters meters) {
    meters.registerPending();
  }
}
