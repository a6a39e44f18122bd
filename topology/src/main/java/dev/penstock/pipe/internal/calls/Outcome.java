package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.RetryLaterException;

/** How an attempt ended. */
public sealed interface Outcome {
  /** The call gave a value. */
  record Result(Object value) implements Outcome {}

  /** The record is a tombstone, which is passed on in its turn with no call. */
  record Tombstone() implements Outcome {}

  /** The call threw or timed out. */
  record Failure(Throwable cause) implements Outcome {
    /** Returns whether the callee answered for the record, so that it cannot be down. */
    public boolean isAnswer() {
      return cause instanceof NoRetryException || cause instanceof RetryLaterException;
    }
  }

  /** The call is to be made again, and this attempt is not counted. */
  record Again() implements Outcome {}
}
