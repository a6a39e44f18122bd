package dev.penstock.pipe.internal.calls;

/** A call that needs one of the slots of a {@link ConcurrencyLimiter}. */
public interface LimitedCall {
  /** Is told that the call has a slot, just before it is handed to a worker thread. */
  void gotSlot();

  /** Makes the call on a worker thread. The call must give its slot back when it ends. */
  void run();

  /** Ends the call with no outcome. */
  void cancel();
}
