package dev.penstock.pipe.internal.step;

/** Carries the last failure of a call to its dead letter, whatever kind of failure that was. */
public final class FinalFailure extends Exception {
  public FinalFailure(Throwable cause) {
    super(null, cause, false, false);
  }
}
