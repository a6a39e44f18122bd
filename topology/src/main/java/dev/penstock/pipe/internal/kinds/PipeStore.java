package dev.penstock.pipe.internal.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.query.JsonViews;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * One store of a pipe, as queries and deployment checks see it.
 *
 * @param name what users call it, without the pipeline's name
 * @param serde the serde of the user's values in it, if it has any
 * @param userValue finds the user's value in a stored one
 * @param view shows a stored value as JSON
 */
public record PipeStore(
    String name,
    PrefixedStore prefixedStore,
    String kind,
    @Nullable Serde<?> serde,
    Function<byte[], @Nullable ByteBuffer> userValue,
    Function<byte[], JsonNode> view) {

  /**
   * Describes a store that the library keeps for a pipe, and that has none of the user's values.
   */
  static PipeStore of(PipeNode node, StoreKind kind, Function<byte[], JsonNode> view) {
    return new PipeStore(
        node.name() + "." + kind, node.store(kind), kind.toString(), null, ByteBuffer::wrap, view);
  }

  /** Describes a store that the library keeps for a pipe, whose entries are the user's values. */
  static PipeStore ofValues(PipeNode node, StoreKind kind, ValueFormat<?> format) {
    return of(node, kind, bytes -> JsonViews.of(format, bytes))
        .holding(format.serde(), ByteBuffer::wrap);
  }

  PipeStore holding(@Nullable Serde<?> valueSerde, Function<byte[], @Nullable ByteBuffer> value) {
    return new PipeStore(name, prefixedStore, kind, valueSerde, value, view);
  }
}
