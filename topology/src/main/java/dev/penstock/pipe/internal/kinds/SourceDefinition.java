package dev.penstock.pipe.internal.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.pipes.SourcePipe;
import dev.penstock.pipe.internal.query.JsonViews;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.pipe.internal.task.DeadLetterStore;
import dev.penstock.schemas.pipe.JobEntry;
import java.util.List;
import java.util.Locale;

/** The first pipe of a set, which turns its input into steps. */
public record SourceDefinition(Input input) implements PipeDefinition {
  @Override
  public String kind() {
    return input.kind();
  }

  @Override
  public Pipe create(PipeContext context) {
    return new SourcePipe(context, input);
  }

  @Override
  public List<PipeStore> stores(PipeNode node, String namespace) {
    PipeStore deadLetters =
        PipeStore.of(
            node,
            StoreKind.DEAD_LETTERS,
            bytes ->
                JsonViews.of(
                    DeadLetterStore.describe(node.set(), namespace, Codec.LETTER.read(bytes))));
    if (!(input instanceof Input.Inlet)) {
      return List.of(deadLetters);
    }
    ValueFormat<?> results = OutletDefinition.resultFormat(node.set().graph(), namespace);
    return List.of(
        PipeStore.of(node, StoreKind.JOBS, bytes -> view(Codec.JOB.read(bytes), results))
            .holding(results.serde(), bytes -> Codec.JOB.read(bytes).getResult()),
        deadLetters);
  }

  @Override
  public ValueFormat<?> originFormat(PipeNode node, String namespace) {
    return new ValueFormat<>(input.serde(), node.set().inputTopic(namespace));
  }

  private static JsonNode view(JobEntry job, ValueFormat<?> results) {
    ObjectNode json = JsonViews.object();
    json.put("status", job.getState().name().toLowerCase(Locale.ROOT)).put("error", job.getCause());
    json.set("result", JsonViews.of(results, Codec.bytesOrNull(job.getResult())));
    return json.set("expires", JsonViews.time(job.getExpires()));
  }
}
