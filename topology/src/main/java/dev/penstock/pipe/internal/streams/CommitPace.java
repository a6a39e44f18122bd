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
  private static final int LULLS_PER_COMMIT_TIME = 4;
  private static final int RECORDS_PER_MILLI_OF_GAP = 5;
  private static final long REPEAT_MILLIS = 5;
  private static final long NEVER = Long.MAX_VALUE;

  private int records;
  private long began;
  private long firstOutput = NEVER;
  private long lastOutput;
  private long requested = NEVER;
  private long notBefore;
  private long length = USUAL_MILLIS;

  /** How long the last commit took, up to {@link #USUAL_MILLIS}. */
  private long cost;

  /**
   * Notes a record in the open transaction.
   *
   * @param output whether a reader waits for it, as none does for a changelog's
   */
  void sent(boolean output, long now) {
    if (records++ == 0) {
      began = now;
    }
    if (output) {
      firstOutput = Math.min(firstOutput, now);
      lastOutput = now;
    }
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
    long due = began + length;
    if (firstOutput != NEVER && !busy) {
      // One commit upstream shows partition by partition. What misses this one waits for the next.
      long lull = lastOutput + cost / LULLS_PER_COMMIT_TIME;
      due = Math.min(due, Math.min(lull, firstOutput + cost));
    }
    return Math.max(notBefore, due);
  }

  /** Streams ignores a request during a rebalance, so it is not repeated at once. */
  void requested(long now) {
    requested = now;
    notBefore = now + REPEAT_MILLIS;
  }

  /**
   * The next commit waits as long as this one took, or longer after a large transaction: a broker
   * writes all sets' commit markers in one queue, so eager commits slow each other down. After a
   * slow commit, a busy transaction may also run longer.
   */
  void committed(long now) {
    long took = requested == NEVER ? 0 : now - requested;
    length = Math.max(USUAL_MILLIS, Math.min(LONGEST_MILLIS, WORK_PER_COMMIT_TIME * took));
    cost = Math.min(USUAL_MILLIS, took);
    notBefore = now + Math.max(cost, Math.min(USUAL_MILLIS, records / RECORDS_PER_MILLI_OF_GAP));
    ended();
  }

  /** Notes that no transaction is open any more. */
  void ended() {
    records = 0;
    firstOutput = NEVER;
    requested = NEVER;
  }
}
