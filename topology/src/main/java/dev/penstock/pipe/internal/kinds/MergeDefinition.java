package dev.penstock.pipe.internal.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.MergeRules;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.pipes.MergePipe;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.query.JsonViews;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.OpenMerge;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** A pipe that joins the parts of a split, or the records of a key, into one result. */
public record MergeDefinition<V, R>(Serde<V> serde, MergeRules<V, R> rules)
    implements PipeDefinition {
  @Override
  public String kind() {
    return "merge";
  }

  @Override
  public Pipe create(PipeContext context) {
    return new MergePipe<>(context, this);
  }

  /** Returns the serde of a running result, or null if the values are collected. */
  @SuppressWarnings("unchecked") // A fold with no serde of its own is a reduction: R is V.
  public @Nullable Serde<R> resultSerde() {
    if (rules.combiner() instanceof MergeRules.Fold<V, R> fold) {
      return fold.serde() == null ? (Serde<R>) serde : fold.serde();
    }
    return null;
  }

  /** Returns the format of a running result, or null if the values are collected. */
  public @Nullable ValueFormat<R> resultFormat(PipeNode node, String namespace) {
    Serde<R> results = resultSerde();
    return results == null
        ? null
        : node.set().format(results, namespace, node.storedName() + "-result");
  }

  /** Returns the format of collected values. */
  public ValueFormat<V> partFormat(PipeNode node, String namespace) {
    return node.set().format(serde, namespace, node.storedName());
  }

  @Override
  public List<PipeStore> stores(PipeNode node, String namespace) {
    ValueFormat<?> results = originFormat(node, namespace);

    PipeStore open =
        PipeStore.of(node, StoreKind.MERGES, bytes -> view(Codec.MERGE.read(bytes), results))
            .holding(resultSerde(), bytes -> Codec.MERGE.read(bytes).getResult().getValue());
    return resultSerde() != null
        ? List.of(open)
        : List.of(open, PipeStore.ofValues(node, StoreKind.PARTS, partFormat(node, namespace)));
  }

  @Override
  public ValueFormat<?> originFormat(PipeNode node, String namespace) {
    return requireNonNullElse(
        resultFormat(node, namespace), PipeDefinition.super.originFormat(node, namespace));
  }

  @Override
  public Arrival check(PipeNode node, Arrival arrival) {
    if (arrival.splits() == 0 && rules.condition() instanceof MergeRules.Complete) {
      throw node.mistake("waits for a split to complete, but follows no split");
    }
    if (worksByKey(arrival)) {
      if (arrival.inJob() && !node.reportPaths().isEmpty()) {
        throw node.mistake(
            "merges by key on a job's way to its outlet, so the job would never end");
      }
      return arrival.mergedByKey();
    }
    if (!arrival.partsTogether()) {
      throw node.mistake(
          "merges parts that are spread over partitions: route the exchange before it byJob()");
    }
    return arrival.mergedBy(node.name());
  }

  @Override
  public boolean worksByKey(Arrival arrival) {
    return arrival.splits() == 0 || rules.condition() instanceof MergeRules.Window;
  }

  @Override
  public boolean awaitsReports() {
    return true;
  }

  @Override
  public void registerMeters(PipeMeters meters) {
    meters.gauge("penstock.merges.open", "Merges that wait for parts", meters.held::sum);
    meters.counter("penstock.merges.timed.out", "Merges closed by their deadline", meters.timedOut);
  }

  private static JsonNode view(OpenMerge merge, ValueFormat<?> results) {
    return JsonViews.held(results, merge.getResult())
        .put("parts", merge.getParts())
        .set("deadline", JsonViews.time(merge.getDeadline()));
  }
}
