package dev.penstock.pipe.internal.state;

/** The names of the shelves that the library keeps for its pipes. These are a stored format. */
public final class StoreKinds {
  public static final String PENDING = "pending";
  public static final String THROTTLES = "throttles";
  public static final String SPLITS = "splits";
  public static final String CURSORS = "cursors";
  public static final String MERGES = "merges";
  public static final String PARTS = "parts";
  public static final String CLOSED = "closed";
  public static final String SWEEPS = "sweeps";
  public static final String TIMERS = "timers";
  public static final String DUE = "due";
  public static final String EXPIRIES = "expiries";
  public static final String JOBS = "jobs";
  public static final String DEAD_LETTERS = "dead-letters";
  public static final String STALLED = "stalled";

  private StoreKinds() {}
}
