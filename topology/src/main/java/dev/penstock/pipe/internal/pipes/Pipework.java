package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.OffThread;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.graph.Stage;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.Steps;
import dev.penstock.schemas.pipe.PartStatus;
import dev.penstock.schemas.pipe.StepOrigin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All the pipes of one partition of a set, joined up. */
public final class Pipework {
  private final SetContext context;
  private final int partition;
  private final TaskState state;
  private final Steps steps;
  private final Map<String, Outputs> outputs = new HashMap<>();
  private final Map<String, Resumable> resumables = new HashMap<>();

  /** Each comes before the pipes that feed it. */
  private final List<Holder> holders = new ArrayList<>();

  private final SourcePipe source;

  public Pipework(SetContext context, int partition, TaskState state, Steps steps) {
    this.context = context;
    this.partition = partition;
    this.state = state;
    this.steps = steps;
    Stage first = context.set().source();
    this.source = new SourcePipe(site(first, first.name()), context.set().input());
    resumables.put(first.name(), source);
    source.ledger().ifPresent(holders::add);
  }

  /** Returns the name of the Streams node that takes a stage's records out as a stream. */
  public static String streamNode(Operation.ViaStream<?, ?> via) {
    return "stream-" + via.back().name();
  }

  public SourcePipe source() {
    return source;
  }

  public List<Holder> holders() {
    return holders;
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
      next.report(envelope.with(envelope.trail().reporting(PartStatus.FAILED, cause)), step);
    }
  }

  private Site site(Stage stage, String blame) {
    List<Outputs.Link> links = new ArrayList<>();
    for (Stage follower : stage.next()) {
      String followerBlame = follower.named() ? follower.name() : blame;
      links.add(
          new Outputs.Link(
              build(follower, followerBlame),
              followerBlame,
              follower.named() ? context.meters().of(follower.name()).records : null,
              stage.waysToSameReport(follower),
              stage.waysOfReports().contains(follower)));
    }
    Outputs next = new Outputs(links);
    outputs.put(stage.name(), next);
    return new Site(context, stage, partition, state, steps, next);
  }

  private Pipe build(Stage stage, String blame) {
    int before = holders.size();
    Site site = site(stage, blame);
    Pipe pipe = pipe(site, List.copyOf(holders.subList(before, holders.size())));
    if (pipe instanceof Holder holder) {
      holders.add(holder);
    }
    if (pipe instanceof Resumable resumable) {
      resumables.put(stage.name(), resumable);
    }
    return pipe;
  }

  private static Pipe pipe(Site site, List<Holder> downstream) {
    Operation operation = site.stage().operation();
    if (operation instanceof Operation.MapValue<?> map) {
      return PlainPipes.map(map, site.next());
    } else if (operation instanceof Operation.FlatMap<?> each) {
      return PlainPipes.flatMap(each, site.next());
    } else if (operation instanceof Operation.Filter<?> filter) {
      return PlainPipes.filter(filter, site.next());
    } else if (operation instanceof Operation.Branch<?> branch) {
      return PlainPipes.branch(branch, site.next());
    } else if (operation instanceof Operation.Rekey<?> rekey) {
      return PlainPipes.rekey(rekey, site.next());
    } else if (operation instanceof Operation.ViaStream<?, ?> via) {
      return PlainPipes.toStream(streamNode(via), site.next());
    } else if (operation instanceof Operation.Keyed<?, ?> keyed) {
      return new StatePipe<>(site, keyed);
    } else if (operation instanceof OffThread<?, ?> call) {
      return new CallPipe<>(site, call);
    } else if (operation instanceof Operation.Split<?> split) {
      return new SplitPipe<>(site, split, downstream);
    } else if (operation instanceof Operation.Merging<?, ?> merging) {
      return new MergePipe<>(site, merging);
    } else if (operation instanceof Operation.Send<?> send) {
      return new SendPipe<>(site, send);
    } else if (operation instanceof Operation.Outlet<?> outlet) {
      return new OutletPipe<>(site, outlet);
    }
    return PlainPipes.arm(site.next());
  }
}
