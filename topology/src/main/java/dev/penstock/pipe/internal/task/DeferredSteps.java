package dev.penstock.pipe.internal.task;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.schemas.pipe.StepOrigin;

/**
 * Keeps, in order, the steps that cannot run while a serde's service is away. The gate is closed
 * meanwhile, so there are no more of them than one poll brings.
 */
final class DeferredSteps {
  private static final long RETRY_MILLIS = 1000;

  private final PrefixedStore prefixed;
  private final TaskState state;
  private long first;
  private long next;
  private long retryAt;

  DeferredSteps(PipeSet set, TaskState state) {
    this.prefixed = set.source().store(StoreKind.STALLED);
    this.state = state;
    state.forEach(
        prefixed,
        (key, origin) -> {
          first = isEmpty() ? prefixed.sequenceOf(key) : first;
          next = prefixed.sequenceOf(key) + 1;
        });
  }

  boolean isEmpty() {
    return first == next;
  }

  long retryAt() {
    return retryAt;
  }

  /** Returns whether the partition had been working until now. */
  boolean restFrom(long now) {
    boolean isNew = now - retryAt > 10 * RETRY_MILLIS;
    retryAt = now + RETRY_MILLIS;
    return isNew;
  }

  void add(byte[] origin, Step step) {
    step.writes().put(prefixed, prefixed.at(next), origin);
    step.writes().then(() -> next++);
  }

  StepOrigin peek() {
    return Codec.ORIGIN.read(requireNonNull(state.get(prefixed.at(first))));
  }

  void removeFirst(Step step) {
    step.writes().remove(prefixed, prefixed.at(first));
    step.writes().then(() -> first++);
  }
}
