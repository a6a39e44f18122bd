package dev.penstock.pipe.internal.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.graph.MergeRules;
import dev.penstock.pipe.internal.kinds.MergeDefinition;
import dev.penstock.pipe.internal.state.DueQueue;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OpenMerge;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the values of a merge pipe's open merges. It either folds them into one result, or stores
 * each of them. Stored values are deleted a few at a time after their merge has ended, which is
 * called a <i>sweep</i>.
 */
final class MergeAccumulator<V, R> {
  private static final int SWEPT_AT_ONCE = 500;

  private final PipeContext context;
  private final MergeRules.@Nullable Fold<V, R> fold;
  private final @Nullable ValueFormat<R> results;
  private final ValueFormat<V> values;
  private final PrefixedStore parts;
  private final DueQueue sweeps;

  /**
   * The key at which the current sweep continues. A scan from the start would have to skip all the
   * entries that it has removed.
   */
  private byte[] sweptTo = {};

  MergeAccumulator(PipeContext context, MergeDefinition<V, R> definition) {
    this.context = context;
    this.fold = definition.rules().combiner() instanceof MergeRules.Fold<V, R> f ? f : null;
    this.results = definition.resultFormat(context.node(), context.namespace());
    this.values = definition.partFormat(context.node(), context.namespace());
    this.parts = context.store(StoreKind.PARTS);
    this.sweeps = context.dueQueue(StoreKind.SWEEPS);
  }

  /**
   * Adds a value, and returns the result so far.
   *
   * @param position orders collected values; equal ones are in order of arrival
   */
  R add(OpenMerge merge, V value, long position, Step step) {
    HeldRecord held = merge.getResult();
    merge.setParts(merge.getParts() + 1);
    if (fold == null || results == null) {
      HexFormat hex = HexFormat.of();
      byte[] key =
          PrefixedStore.join(
              parts.at(held.getId()),
              hex.toHexDigits(position) + hex.toHexDigits(merge.getParts()));
      step.writes().put(parts, key, values.write(value, 0));
      return collected(held.getId(), merge.getParts(), step);
    }
    R result = requireNonNull(fold.add().apply(result(held, step), value), "A merge gave null");
    held.setValue(ByteBuffer.wrap(results.write(result, 0)));
    return result;
  }

  @SuppressWarnings("unchecked") // With no fold, R is a list of V.
  R result(HeldRecord held, Step step) {
    if (fold == null || results == null) {
      return (R) read(held.getId(), step);
    }
    return held.getValue() == null ? fold.initial().get() : results.read(held);
  }

  /** Frees the collected values of a merge that has ended, in the background. */
  void release(HeldRecord held, Step step) {
    if (fold == null) {
      sweeps.add(step.writes(), step.now(), held.getId().getBytes(UTF_8));
    }
  }

  long sweepAt() {
    return sweeps.firstDue();
  }

  void sweep() {
    long due = sweeps.firstDue();
    byte[] id = sweeps.firstSubject();
    byte[] prefix = parts.at(id);
    byte[] first = PrefixedStore.hasPrefix(sweptTo, prefix) ? sweptTo : prefix;
    context
        .steps()
        .maintain(
            step -> {
              List<Map.Entry<byte[], byte[]>> some =
                  step.writes().scan(prefix, first, SWEPT_AT_ONCE);
              for (Map.Entry<byte[], byte[]> part : some) {
                step.writes().remove(parts, part.getKey());
                sweptTo = part.getKey();
              }
              if (some.size() < SWEPT_AT_ONCE) {
                sweeps.remove(step.writes(), due, id);
              }
            });
  }

  /**
   * Returns the collected values as a lazy list, so that they are read only if a predicate looks at
   * more than their number.
   */
  @SuppressWarnings("unchecked") // With no fold, R is a list of V.
  private R collected(String id, long size, Step step) {
    return (R)
        new AbstractList<V>() {
          private @Nullable List<V> loaded;

          @Override
          public V get(int index) {
            if (loaded == null) {
              loaded = read(id, step);
            }
            return loaded.get(index);
          }

          @Override
          public int size() {
            return Math.toIntExact(size);
          }
        };
  }

  private List<V> read(String id, Step step) {
    byte[] prefix = parts.at(id);
    return step.writes().scan(prefix, prefix, Integer.MAX_VALUE).stream()
        .map(part -> values.read(part.getValue()))
        .toList();
  }
}
