package dev.penstock.pipe.internal.streams;

/**
 * Decides when a stream thread's transaction ends: soon when that shortens a record's way, late
 * when committing would crowd out the work. Time is passed in. Stream thread only.
 */
final class CommitPace {
  /** A transaction is never left open for longer. */
  static final long LONGEST_MILLIS = 1000;

  private static final long USUAL_MILLIS = 100;
  private static final int WORK_PER_COMMIT_TIME = 3;
  private static final int RECORDS_PER_MILLI_OF_GAP = 5;
  private static final long REPEAT_MILLIS = 5;
  private static final long NEVER = Long.MAX_VALUE;

  private int records;
  private boolean hasOutput;
  private long began;
  private long requested = NEVER;
  private long notBefore;
  private long length = USUAL_MILLIS;

  /**
   * Notes a record in the open transaction.
   *
   * @param output whether a reader waits for it, as none does for a changelog's
   */
  void sent(boolean output, long now) {
    if (records++ == 0) {
      began = now;
    }
    hasOutput |= output;
  }

  /**
   * Returns when the open transaction should end.
   *
   * @param busy whether there is more to do at once
   */
  long dueAt(boolean busy) {
    if (records == 0) {
      return NEVER;
    }
    return hasOutput && !busy ? notBefore : Math.max(notBefore, began + length);
  }

  /** Streams ignores a request during a rebalance, so it is not repeated at once. */
  void requested(long now) {
    requested = now;
    notBefore = now + REPEAT_MILLIS;
  }

  /** After a large transaction the next waits a little; after a slow commit it may run longer. */
  void committed(long now) {
    long took = requested == NEVER ? 0 : now - requested;
    length = Math.max(USUAL_MILLIS, Math.min(LONGEST_MILLIS, WORK_PER_COMMIT_TIME * took));
    notBefore = now + Math.min(USUAL_MILLIS, records / RECORDS_PER_MILLI_OF_GAP);
    ended();
  }

  /** Notes that no transaction is open any more. */
  void ended() {
    records = 0;
    hasOutput = false;
    requested = NEVER;
  }
}
