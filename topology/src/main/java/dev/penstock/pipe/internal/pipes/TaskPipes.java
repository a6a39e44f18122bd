package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.OffThread;
import dev.penstock.pipe.internal.graph.Operation;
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

/** All the pipes of one partition of a set, joined up. */
public final class TaskPipes {
  private final SetContext context;
  private final int partition;
  private final TaskState state;
  private final StepRunner steps;
  private final Map<String, Outputs> outputs = new HashMap<>();
  private final Map<String, Resumable> resumables = new HashMap<>();

  /** Each comes before the pipes that feed it. */
  private final List<ScheduledWork> scheduledWork = new ArrayList<>();

  private final SourcePipe source;

  public TaskPipes(SetContext context, int partition, TaskState state, StepRunner steps) {
    this.context = context;
    this.partition = partition;
    this.state = state;
    this.steps = steps;
    PipeNode first = context.set().source();
    this.source = new SourcePipe(pipeContext(first, first.name()), context.set().input());
    resumables.put(first.name(), source);
    source.jobStore().ifPresent(scheduledWork::add);
  }

  /** Returns the name of the Streams node that takes a stage's records out as a stream. */
  public static String streamNode(Operation.ViaStream<?, ?> via) {
    return "stream-" + via.back().name();
  }

  public SourcePipe source() {
    return source;
  }

  public List<ScheduledWork> scheduledWork() {
    return scheduledWork;
  }

  public void resume(StepOrigin origin, Step step) throws Exception {
    step.enter(origin.getPipe());
    Resumable pipe = resumables.get(origin.getPipe());
    if (pipe == null) {
      throw new IllegalStateException("The set has no pipe '" + origin.getPipe() + "' any more");
    }
    pipe.resume(origin, step);
  }

  public void discard(StepOrigin origin, Step step) {
    Resumable pipe = resumables.get(origin.getPipe());
    if (pipe != null) {
      pipe.discard(origin, step);
    }
  }

  /** Tells the merge or the job that waits for a step that it has failed. */
  public void reportFailure(StepOrigin origin, String cause, Step step) {
    Outputs next = outputs.get(origin.getPipe());
    if (next != null) {
      Envelope envelope = Envelope.of(origin.getHeld());
      next.report(envelope.with(envelope.lineage().reporting(PartStatus.FAILED, cause)), step);
    }
  }

  private PipeContext pipeContext(PipeNode node, String namedPipe) {
    List<Outputs.Link> links = new ArrayList<>();
    for (PipeNode follower : node.next()) {
      String followerName = follower.named() ? follower.name() : namedPipe;
      links.add(
          new Outputs.Link(
              build(follower, followerName),
              followerName,
              follower.named() ? context.meters().of(follower.name()).records : null,
              node.waysToSameReport(follower),
              node.waysOfReports().contains(follower)));
    }
    Outputs next = new Outputs(links);
    outputs.put(node.name(), next);
    return new PipeContext(context, node, partition, state, steps, next);
  }

  private Pipe build(PipeNode node, String namedPipe) {
    int before = scheduledWork.size();
    PipeContext pipeContext = pipeContext(node, namedPipe);
    Pipe pipe = pipe(pipeContext, List.copyOf(scheduledWork.subList(before, scheduledWork.size())));
    if (pipe instanceof ScheduledWork work) {
      scheduledWork.add(work);
    }
    if (pipe instanceof Resumable resumable) {
      resumables.put(node.name(), resumable);
    }
    return pipe;
  }

  private static Pipe pipe(PipeContext pipeContext, List<ScheduledWork> downstream) {
    Operation operation = pipeContext.node().operation();
    if (operation instanceof Operation.MapValue<?> map) {
      return PlainPipes.map(map, pipeContext.next());
    } else if (operation instanceof Operation.FlatMap<?> each) {
      return PlainPipes.flatMap(each, pipeContext.next());
    } else if (operation instanceof Operation.Filter<?> filter) {
      return PlainPipes.filter(filter, pipeContext.next());
    } else if (operation instanceof Operation.Branch<?> branch) {
      return PlainPipes.branch(branch, pipeContext.next());
    } else if (operation instanceof Operation.Rekey<?> rekey) {
      return PlainPipes.rekey(rekey, pipeContext.next());
    } else if (operation instanceof Operation.ViaStream<?, ?> via) {
      return PlainPipes.toStream(streamNode(via), pipeContext.next());
    } else if (operation instanceof Operation.Keyed<?, ?> keyed) {
      return new KeyedStatePipe<>(pipeContext, keyed);
    } else if (operation instanceof OffThread<?, ?> call) {
      return new CallPipe<>(pipeContext, call);
    } else if (operation instanceof Operation.Split<?> split) {
      return new SplitPipe<>(pipeContext, split, downstream);
    } else if (operation instanceof Operation.Merging<?, ?> merging) {
      return new MergePipe<>(pipeContext, merging);
    } else if (operation instanceof Operation.Send<?> send) {
      return new SendPipe<>(pipeContext, send);
    } else if (operation instanceof Operation.Outlet<?> outlet) {
      return new OutletPipe<>(pipeContext, outlet);
    }
    return PlainPipes.arm(pipeContext.next());
  }
}
