package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.RepeatingCall;
import dev.penstock.pipe.internal.calls.Workers;
import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.pipes.RepeatPipe;
import dev.penstock.pipe.internal.step.ValueFormat;
import org.apache.kafka.common.serialization.Serde;

/** A pipe that makes a call again and again for each stored value. */
public record RepeatDefinition<V, R>(Serde<V> serde, CallRules<V> rules, RepeatingCall<V, R> call)
    implements CallingDefinition {

  public RepeatDefinition {
    if (rules.concurrency == 0) {
      rules = rules.with(copy -> copy.concurrency = IO_CONCURRENCY);
    }
  }

  @Override
  public String kind() {
    return "repeat";
  }

  @Override
  public Workers.Threads threads() {
    return Workers.Threads.NONE;
  }

  @Override
  public Pipe create(PipeContext context) {
    return new RepeatPipe<>(context, this, originFormat(context.node(), context.namespace()));
  }

  @Override
  public ValueFormat<V> originFormat(PipeNode node, String namespace) {
    return node.set().format(serde, namespace, node.storedName());
  }

  @Override
  public Arrival check(PipeNode node, Arrival arrival) {
    if (arrival.inJob() || arrival.splits() > 0) {
      throw node.mistake("repeats without end, so it cannot be part of a job or a split");
    }
    CallRules<V> plain = new CallRules<>(false, rules.timeout);
    if (rules.attempts != 0 || rules.longestOutage != null) {
      throw node.mistake(
          "never gives a call up, so its policy cannot have attempts(...) or pauseOnOutage(...)");
    }
    if (rules.inInputOrder
        || (rules.gated()
            && (rules.maxRecords != plain.maxRecords || rules.maxBytes != plain.maxBytes))) {
      throw node.mistake(
          "has no queue of input, so its policy cannot have inInputOrder() or maxPending(...)");
    }
    return arrival;
  }

  @Override
  public boolean worksByKey(Arrival arrival) {
    return true;
  }
}
