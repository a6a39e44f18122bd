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
import org.jspecify.annotations.Nullable;

/**
 * A pipe that stores nothing. It passes every report on as it is, and most pass on tombstones too.
 */
public record StatelessDefinition<V>(String kind, Action<V> action) implements PipeDefinition {
  private static final String KEY_BY = "key-by";
  private static final String DROP_TOMBSTONES = "drop-tombstones";

  /** What the pipe does with one value. */
  @FunctionalInterface
  public interface Action<V> {
    void accept(V value, Envelope envelope, Step step, Outputs next) throws Exception;
  }

  /** Replaces each value with one other. */
  public static <V> PipeDefinition map(BiFunction<? super V, RecordInfo, ?> function) {
    return new StatelessDefinition<V>(
        "map",
        (value, envelope, step, next) ->
            next.emit(function.apply(value, envelope), envelope, step));
  }

  /** Replaces each value with any number of others. */
  public static <V> PipeDefinition flatMap(Function<? super V, ? extends List<?>> function) {
    return new StatelessDefinition<V>(
        "flat-map",
        (value, envelope, step, next) ->
            next.emitAll(function.apply(value), index -> envelope, envelope, step));
  }

  /** Drops the values that fail a test. */
  public static <V> PipeDefinition filter(Predicate<? super V> keep) {
    return new StatelessDefinition<V>(
        "filter",
        (value, envelope, step, next) -> {
          if (keep.test(value)) {
            next.emit(value, envelope, step);
          } else if (envelope.lineage().counted()) {
            next.report(envelope.filtered(), step);
          }
        });
  }

  /** Sends each value to one of two {@link #arm}s. The first takes the values that match. */
  public static <V> PipeDefinition branch(Predicate<? super V> test) {
    return new StatelessDefinition<V>(
        "branch",
        (value, envelope, step, next) -> {
          int way = test.test(value) ? 0 : 1;
          next.links().get(way).accept(value, envelope, step);
          // A merge after the other arm must get a report that the value is not coming, unless
          // both arms lead to that merge.
          Outputs.Link other = next.links().get(1 - way);
          if (other.reported() && other.sharers() == 1 && envelope.lineage().counted()) {
            other.pipe().report(envelope.filtered(), step);
          }
        });
  }

  /** Is one of the two ways out of a branch. */
  public static PipeDefinition arm() {
    return new StatelessDefinition<>(
        "arm", (value, envelope, step, next) -> next.emit(value, envelope, step));
  }

  /** Sets a header of each record, or removes it where the function gives null. */
  public static <V> PipeDefinition setHeader(
      String header, Function<? super V, byte @Nullable []> function) {
    return new StatelessDefinition<V>(
        "header",
        (value, envelope, step, next) ->
            next.emit(value, envelope.withHeader(header, function.apply(value)), step));
  }

  /** Replaces the values that pass a test with tombstones. */
  public static <V> PipeDefinition tombstoneIf(Predicate<? super V> test) {
    return new StatelessDefinition<V>(
        "tombstone-if",
        (value, envelope, step, next) -> {
          if (test.test(value)) {
            next.report(envelope.filtered(), step);
            next.tombstone(envelope, step);
          } else {
            next.emit(value, envelope, step);
          }
        });
  }

  public static PipeDefinition dropTombstones() {
    return new StatelessDefinition<>(
        DROP_TOMBSTONES, (value, envelope, step, next) -> next.emit(value, envelope, step));
  }

  /** Gives each record a new key, and leaves it in its partition. */
  public static <V> PipeDefinition keyBy(Function<V, byte[]> key) {
    return new StatelessDefinition<V>(
        KEY_BY,
        (value, envelope, step, next) ->
            next.emit(value, envelope.withKey(key.apply(value)), step));
  }

  @Override
  public boolean takesTombstones() {
    return !kind.equals(KEY_BY);
  }

  @Override
  public Arrival check(PipeNode node, Arrival arrival) {
    return kind.equals(KEY_BY) ? arrival.rekeyedBy(node.name()) : arrival;
  }

  @Override
  public Pipe create(PipeContext context) {
    return new Pipe() {
      @Override
      @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
      public void accept(Object value, Envelope envelope, Step step) throws Exception {
        action.accept((V) value, envelope, step, context.next());
      }

      @Override
      public void tombstone(Envelope envelope, Step step) throws Exception {
        if (!takesTombstones()) {
          Pipe.super.tombstone(envelope, step);
        } else if (!kind.equals(DROP_TOMBSTONES)) {
          context.next().tombstone(envelope, step);
        }
      }

      @Override
      public void report(Envelope envelope, Step step) {
        context.next().report(envelope, step);
      }
    };
  }
}
