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
 * Keeps, in order, the steps that cannot run while a serde's service is unavailable. The gate
 * pauses the input meanwhile, so there are never more of them than one poll brings.
 */
final class DeferredSteps {
  private static final long RETRY_MILLIS = 1000;

  private final PrefixedStore store;
  private final TaskState state;
  private long first;
  private long next;
  private long retryAt;

  DeferredSteps(PipeSet set, TaskState state) {
    this.store = set.source().store(StoreKind.STALLED);
    this.state = state;
    state.forEach(
        store,
        (key, origin) -> {
          first = isEmpty() ? store.sequenceOf(key) : first;
          next = store.sequenceOf(key) + 1;
        });
  }

  boolean isEmpty() {
    return first == next;
  }

  long retryAt() {
    return retryAt;
  }

  /** Schedules the next try, and returns whether this wait is a new one that should be logged. */
  boolean retryLater(long now) {
    boolean isNew = now - retryAt > 10 * RETRY_MILLIS;
    retryAt = now + RETRY_MILLIS;
    return isNew;
  }

  void add(byte[] origin, Step step) {
    step.writes().put(store, store.at(next), origin);
    step.writes().then(() -> next++);
  }

  StepOrigin peek() {
    return Codec.ORIGIN.read(requireNonNull(state.get(store.at(first))));
  }

  void removeFirst(Step step) {
    step.writes().remove(store, store.at(first));
    step.writes().then(() -> first++);
  }
}
