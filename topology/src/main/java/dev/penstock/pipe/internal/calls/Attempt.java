package dev.penstock.pipe.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.BatchItem;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.EnvelopeInfo;
import dev.penstock.schemas.pipe.HeldRecord;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One try at one record. It is part of an {@link Invocation}, whose lock guards its outcome. */
public final class Attempt<V> implements BatchItem<V>, EnvelopeInfo {
  private final Invocation<V> invocation;
  private final QueuedCall queued;
  private final HeldRecord input;
  private final Envelope envelope;
  private final int number;

  /** The worker thread reads it from {@link #input} before the call begins. */
  @Nullable V value;

  @Nullable Outcome outcome;

  Attempt(Invocation<V> invocation, QueuedCall queued, HeldRecord input) {
    this.invocation = invocation;
    this.queued = queued;
    this.input = input;
    this.envelope = Envelope.of(input);
    this.number = queued.failedAttempts + 1;
  }

  public QueuedCall queued() {
    return queued;
  }

  public HeldRecord input() {
    return input;
  }

  /** Returns how the attempt ended. It is known once the invocation is in {@link EndedCalls}. */
  public Outcome outcome() {
    return requireNonNull(outcome);
  }

  @Override
  public V value() {
    return requireNonNull(value);
  }

  @Override
  public Envelope envelope() {
    return envelope;
  }

  @Override
  public String idempotencyKey() {
    return input.getId();
  }

  @Override
  public int attempt() {
    return number;
  }

  @Override
  public void pauseThrottleKey(Duration pause) {
    invocation.pauseThrottleKey(pause);
  }
}
