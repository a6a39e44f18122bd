package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.StepRunner;
import dev.penstock.schemas.pipe.PartStatus;
import dev.penstock.schemas.pipe.StepOrigin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Creates the pipes of one partition of a set, and connects each to the pipes after it. */
public final class TaskPipes {
  private final SetContext set;
  private final int partition;
  private final TaskState state;
  private final StepRunner steps;

  /** The pipes by their stored names, because those are the names that a step's origin has. */
  private final Map<String, Built> pipes = new HashMap<>();

  /**
   * The pipes that have work of their own. Later pipes come first, so that work in progress is
   * finished before more is begun.
   */
  private final List<ScheduledWork> scheduledWork = new ArrayList<>();

  private final SourcePipe source;

  private record Built(Pipe pipe, PipeContext context) {}

  public TaskPipes(SetContext set, int partition, TaskState state, StepRunner steps) {
    this.set = set;
    this.partition = partition;
    this.state = state;
    this.steps = steps;
    this.source = (SourcePipe) build(set.set().source(), set.set().source());
    source.jobStore().ifPresent(scheduledWork::add);
  }

  public SourcePipe source() {
    return source;
  }

  public List<ScheduledWork> scheduledWork() {
    return scheduledWork;
  }

  /** Returns the pipe at which a step began. If that pipe is gone, running the step fails. */
  public Resumable originOf(StepOrigin origin) {
    Built built = pipes.get(origin.getPipe());
    if (built != null && built.pipe() instanceof Resumable resumable) {
      return resumable;
    }
    return (gone, step) -> {
      throw new IllegalStateException("The set has no pipe '" + gone.getPipe() + "' any more");
    };
  }

  public void resume(StepOrigin origin, Step step) throws Exception {
    Built built = pipes.get(origin.getPipe());
    if (built != null) {
      step.enter(built.context().node());
    }
    originOf(origin).resume(origin, step);
  }

  /** Reports a failed step to the merge or the job that waits for its record. */
  public void reportFailure(StepOrigin origin, String cause, Step step) {
    Built built = pipes.get(origin.getPipe());
    if (built != null) {
      Envelope envelope = Envelope.of(origin.getHeld());
      built
          .context()
          .next()
          .report(envelope.with(envelope.lineage().reporting(PartStatus.FAILED, cause)), step);
    }
  }

  /**
   * Makes a pipe and all those after it.
   *
   * @param namedPipe the pipe itself if the user named it, and otherwise the last named one before
   *     it
   */
  private Pipe build(PipeNode node, PipeNode namedPipe) {
    int firstDownstream = scheduledWork.size();
    List<Outputs.Link> links = new ArrayList<>();
    for (PipeNode next : node.next()) {
      PipeNode named = next.named() ? next : namedPipe;
      links.add(
          new Outputs.Link(
              build(next, named),
              named,
              next.named() ? set.meters().of(next.name()).records : null,
              node.pathsToSameMerge(next),
              node.reportPaths().contains(next)));
    }
    List<ScheduledWork> downstream =
        List.copyOf(scheduledWork.subList(firstDownstream, scheduledWork.size()));
    PipeContext context =
        new PipeContext(set, node, partition, state, steps, new Outputs(links), downstream);
    Pipe pipe = node.definition().create(context);
    pipes.put(node.storedName(), new Built(pipe, context));
    if (pipe instanceof ScheduledWork work) {
      scheduledWork.add(work);
    }
    return pipe;
  }
}
