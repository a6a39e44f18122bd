package dev.penstock.pipe.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.pipe.DeadLetter;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.OffThread;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKinds;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.FailedStep;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.OpenMerge;
import dev.penstock.schemas.pipe.PendingCall;
import dev.penstock.schemas.pipe.StepOrigin;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** The stores of some pipelines, and how each one's values are shown. Immutable. */
public final class StoreCatalog {
  /** One store. */
  record Listing(
      PipeSet set, PrefixedStore prefixed, String kind, Function<byte[], JsonNode> view) {
    PipeSpace.StoreInfo info() {
      return new PipeSpace.StoreInfo(
          set.pipeline() + "." + prefixed.name(), set.pipeline(), set.name(), kind);
    }
  }

  private final String namespace;
  private final Map<String, Listing> listings = new LinkedHashMap<>();

  public StoreCatalog(String namespace, List<Graph> graphs) {
    this.namespace = namespace;
    for (Graph graph : graphs) {
      for (PipeSet set : graph.sets()) {
        set.nodes().forEach(this::addStoresOf);
        add(
            set.source(),
            StoreKinds.DEAD_LETTERS,
            bytes -> JsonViews.of(letter(set, Codec.LETTER.read(bytes))));
      }
    }
  }

  /** Returns the format of a job's result. */
  public static ValueFormat<?> resultFormat(Graph graph, String namespace) {
    for (PipeNode node : graph.nodes()) {
      if (node.operation() instanceof Operation.Outlet<?> outlet) {
        return new ValueFormat<>(
            outlet.serde(), Names.outlet(namespace, graph.name(), node.name()));
      }
    }
    throw new IllegalArgumentException("Pipeline '" + graph.name() + "' has no outlet");
  }

  Collection<Listing> all() {
    return listings.values();
  }

  Listing find(String store) {
    Listing listing = listings.get(store);
    if (listing == null) {
      throw new IllegalArgumentException("There is no store '" + store + "'");
    }
    return listing;
  }

  <T> ValueFormat<T> format(PipeSet set, Store<T> store) {
    return ValueFormat.of(store.serde(), set, namespace, store.name() + "-store");
  }

  DeadLetter letter(PipeSet set, FailedStep failed) {
    StepOrigin origin = failed.getOrigin();
    byte[] value = Codec.bytesOrNull(origin.getHeld().getValue());
    ValueFormat<?> format =
        set.graph()
            .node(origin.getPipe())
            .map(this::originFormat)
            .orElseGet(() -> new ValueFormat<>(Serdes.ByteArray(), ""));
    return new DeadLetter(
        failed.getId(),
        Instant.ofEpochMilli(failed.getTime()),
        failed.getPipeline(),
        failed.getPipeSet(),
        failed.getPipe(),
        Envelope.of(origin.getHeld()).key(),
        JsonViews.of(format, value),
        failed.getCause(),
        failed.getTrace(),
        failed.getAttempts());
  }

  /** Returns the format of the value that a step beginning at this stage holds. */
  private ValueFormat<?> originFormat(PipeNode node) {
    Operation operation = node.operation();
    if (operation instanceof Operation.Source source) {
      return new ValueFormat<>(source.input().serde(), node.set().inputTopic(namespace));
    } else if (operation instanceof OffThread<?, ?> call) {
      return ValueFormat.of(call.serde(), node.set(), namespace, node.name());
    } else if (operation instanceof Operation.Split<?> split) {
      return ValueFormat.of(split.serde(), node.set(), namespace, node.name());
    } else if (operation instanceof Operation.Merging<?, ?> merging) {
      Serde<?> serde = merging.resultSerde();
      if (serde != null) {
        return ValueFormat.of(serde, node.set(), namespace, node.name() + "-result");
      }
    }
    return new ValueFormat<>(Serdes.String(), "");
  }

  private void addStoresOf(PipeNode node) {
    Operation operation = node.operation();
    PipeSet set = node.set();
    if (operation instanceof Operation.Keyed<?, ?> keyed) {
      for (Store<?> store : keyed.stores()) {
        String kind = store instanceof Store.OfValue ? "value" : "map";
        ValueFormat<?> format = format(set, store);
        add(
            new Listing(
                set, new PrefixedStore(store.name()), kind, bytes -> JsonViews.of(format, bytes)));
      }
      add(node, StoreKinds.TIMERS, bytes -> time(Codec.LONG.read(bytes)));
    } else if (operation instanceof OffThread) {
      add(node, StoreKinds.PENDING, bytes -> call(node, Codec.CALL.read(bytes)));
      add(node, StoreKinds.THROTTLES, bytes -> time(Codec.LONG.read(bytes)));
    } else if (operation instanceof Operation.Split) {
      add(node, StoreKinds.SPLITS, bytes -> held(node, Codec.HELD.read(bytes)));
    } else if (operation instanceof Operation.Merging<?, ?> merging) {
      add(node, StoreKinds.MERGES, bytes -> merge(node, Codec.MERGE.read(bytes)));
      if (merging.resultSerde() == null) {
        ValueFormat<?> format = ValueFormat.of(merging.serde(), set, namespace, node.name());
        add(node, StoreKinds.PARTS, bytes -> JsonViews.of(format, bytes));
      }
    } else if (operation instanceof Operation.Source source
        && source.input() instanceof Input.Inlet) {
      add(node, StoreKinds.JOBS, bytes -> job(set.graph(), Codec.JOB.read(bytes)));
    }
  }

  private void add(PipeNode node, String role, Function<byte[], JsonNode> view) {
    add(new Listing(node.set(), PrefixedStore.of(node.name(), role), role, view));
  }

  private void add(Listing listing) {
    listings.putIfAbsent(listing.info().name(), listing);
  }

  private ObjectNode held(PipeNode node, HeldRecord held) {
    Envelope envelope = Envelope.of(held);
    ObjectNode json = JsonViews.object().put("key", envelope.key());
    envelope.jobId().ifPresent(job -> json.put("job", job));
    return json.set("value", JsonViews.of(originFormat(node), Codec.bytesOrNull(held.getValue())));
  }

  private JsonNode call(PipeNode node, PendingCall call) {
    return held(node, call.getInput())
        .put("idempotencyKey", call.getInput().getId())
        .put("throttleKey", call.getThrottleKey())
        .put("failedAttempts", call.getFailedAttempts())
        .set("notBefore", time(call.getNotBefore()));
  }

  private JsonNode merge(PipeNode node, OpenMerge merge) {
    return held(node, merge.getResult())
        .put("parts", merge.getParts())
        .set("deadline", time(merge.getDeadline()));
  }

  private JsonNode job(Graph graph, JobEntry job) {
    ObjectNode json = JsonViews.object();
    json.put("status", job.getState().name().toLowerCase(Locale.ROOT)).put("error", job.getCause());
    json.set(
        "result", JsonViews.of(resultFormat(graph, namespace), Codec.bytesOrNull(job.getResult())));
    return json.set("expires", time(job.getExpires()));
  }

  private static JsonNode time(long millis) {
    return JsonViews.of(millis == 0 ? null : Instant.ofEpochMilli(millis));
  }
}
