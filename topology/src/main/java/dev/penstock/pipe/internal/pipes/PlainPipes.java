package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.Step;

/** The pipes that keep nothing. */
final class PlainPipes {
  private PlainPipes() {}

  @FunctionalInterface
  private interface Body<V> {
    void accept(V value, Envelope envelope, Step step) throws Exception;
  }

  static <V> Pipe map(Operation.MapValue<V> map, Outputs next) {
    return PlainPipes.<V>of(
        next,
        (value, envelope, step) ->
            next.emit(map.function().apply(value, envelope), envelope, step));
  }

  static <V> Pipe flatMap(Operation.FlatMap<V> each, Outputs next) {
    return PlainPipes.<V>of(
        next,
        (value, envelope, step) ->
            next.emitAll(each.function().apply(value), index -> envelope, envelope, step));
  }

  static <V> Pipe filter(Operation.Filter<V> filter, Outputs next) {
    return PlainPipes.<V>of(
        next,
        (value, envelope, step) -> {
          if (filter.keep().test(value)) {
            next.emit(value, envelope, step);
          } else if (envelope.lineage().counted()) {
            next.report(envelope.filtered(), step);
          }
        });
  }

  static <V> Pipe rekey(Operation.Rekey<V> rekey, Outputs next) {
    return PlainPipes.<V>of(
        next,
        (value, envelope, step) ->
            next.emit(value, envelope.withKey(rekey.key().apply(value)), step));
  }

  static Pipe arm(Outputs next) {
    return of(next, next::emit);
  }

  /** The way not taken reports the record as filtered, unless both lead to the same merge. */
  static <V> Pipe branch(Operation.Branch<V> branch, Outputs next) {
    return PlainPipes.<V>of(
        next,
        (value, envelope, step) -> {
          int way = branch.test().test(value) ? 0 : 1;
          next.links().get(way).accept(value, envelope, step);
          Outputs.Link other = next.links().get(1 - way);
          if (other.reported() && other.sharers() == 1 && envelope.lineage().counted()) {
            other.pipe().report(envelope.filtered(), step);
          }
        });
  }

  static Pipe toStream(String node, Outputs next) {
    return of(
        next,
        (value, envelope, step) ->
            step.send(
                new OutgoingRecord(
                    node,
                    OutgoingRecord.TO_STREAM,
                    envelope.rawKey(),
                    value,
                    envelope.time(),
                    envelope.headers())));
  }

  private static <V> Pipe of(Outputs next, Body<V> body) {
    return new Pipe() {
      @Override
      @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
      public void accept(Object value, Envelope envelope, Step step) throws Exception {
        body.accept((V) value, envelope, step);
      }

      @Override
      public void report(Envelope envelope, Step step) {
        next.report(envelope, step);
      }
    };
  }
}
