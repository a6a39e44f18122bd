package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.NoRetryException;

/** How an attempt ended. */
public sealed interface Outcome {
  /** The call gave a value. */
  record Result(Object value) implements Outcome {}

  /** The call threw or timed out. */
  record Failure(Throwable cause) implements Outcome {
    public boolean retriable() {
      return !(cause instanceof NoRetryException);
    }
  }

  /** The call is to be made again, and this attempt is not counted. */
  record Again() implements Outcome {}
}
