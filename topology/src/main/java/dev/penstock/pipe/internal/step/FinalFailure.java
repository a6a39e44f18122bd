package dev.penstock.pipe.internal.step;

/**
 * Wraps a failure that must become a dead letter, such as that of a call's last attempt. Without
 * it, some kinds of failure would make the partition wait or stop.
 */
public final class FinalFailure extends Exception {
  public FinalFailure(Throwable cause) {
    super(null, cause, false, false);
  }
}
