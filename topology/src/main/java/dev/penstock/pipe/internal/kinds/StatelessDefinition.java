package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.RecordInfo;
import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.pipes.Outputs;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Step;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** The pipes that store nothing. They pass every report on as it is. */
public sealed interface StatelessDefinition<V> extends PipeDefinition {
  void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception;

  @Override
  default Pipe create(PipeContext context) {
    return new Pipe() {
      @Override
      @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
      public void accept(Object value, Envelope envelope, Step step) throws Exception {
        StatelessDefinition.this.accept((V) value, envelope, step, context.next());
      }

      @Override
      public void report(Envelope envelope, Step step) {
        context.next().report(envelope, step);
      }
    };
  }

  /** Replaces each value with one other. */
  record MapValue<V>(BiFunction<? super V, RecordInfo, ?> function)
      implements StatelessDefinition<V> {
    @Override
    public String kind() {
      return "map";
    }

    @Override
    public void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception {
      next.emit(function.apply(value, envelope), envelope, step);
    }
  }

  /** Replaces each value with any number of others. */
  record FlatMap<V>(Function<? super V, ? extends List<?>> function)
      implements StatelessDefinition<V> {
    @Override
    public String kind() {
      return "flat-map";
    }

    @Override
    public void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception {
      next.emitAll(function.apply(value), index -> envelope, envelope, step);
    }
  }

  /** Drops the values that fail a test. */
  record Filter<V>(Predicate<? super V> keep) implements StatelessDefinition<V> {
    @Override
    public String kind() {
      return "filter";
    }

    @Override
    public void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception {
      if (keep.test(value)) {
        next.emit(value, envelope, step);
      } else if (envelope.lineage().counted()) {
        next.report(envelope.filtered(), step);
      }
    }
  }

  /** Sends each value to one of two {@link Arm}s. The first takes the values that match. */
  record Branch<V>(Predicate<? super V> test) implements StatelessDefinition<V> {
    @Override
    public String kind() {
      return "branch";
    }

    @Override
    public void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception {
      int way = test.test(value) ? 0 : 1;
      next.links().get(way).accept(value, envelope, step);
      // A merge after the other arm must get a report that the value is not coming, unless both
      // arms lead to that merge.
      Outputs.Link other = next.links().get(1 - way);
      if (other.reported() && other.sharers() == 1 && envelope.lineage().counted()) {
        other.pipe().report(envelope.filtered(), step);
      }
    }
  }

  /** One of the two ways out of a branch. */
  record Arm<V>() implements StatelessDefinition<V> {
    @Override
    public String kind() {
      return "arm";
    }

    @Override
    public void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception {
      next.emit(value, envelope, step);
    }
  }

  /** Gives each record a new key, and leaves it in its partition. */
  record KeyBy<V>(Function<V, byte[]> key) implements StatelessDefinition<V> {
    @Override
    public String kind() {
      return "key-by";
    }

    @Override
    public void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception {
      next.emit(value, envelope.withKey(key.apply(value)), step);
    }

    @Override
    public Arrival check(PipeNode node, Arrival arrival) {
      return arrival.rekeyedBy(node.name());
    }
  }
}
