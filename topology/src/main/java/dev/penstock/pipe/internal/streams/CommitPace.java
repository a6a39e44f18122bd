package dev.penstock.pipe.internal.streams;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Decides when a stream thread commits. Time is passed in. Stream thread only.
 *
 * <p>Other sets cannot read a record until it is committed, so an early commit lowers latency. But
 * a commit takes time in which the thread does no work. So a thread that has sent output and has
 * nothing more to do commits almost at once, and a busy thread lets its transaction grow. So does a
 * thread with a heavy stream of records in a process that is short of CPU time.
 */
final class CommitPace {
  /** A transaction is never left open for longer than this. */
  static final long LONGEST_MILLIS = 1000;

  private static final long USUAL_MILLIS = 100;
  private static final int WORK_PER_COMMIT_TIME = 3;
  private static final int QUIET_TIMES_PER_COMMIT_TIME = 4;
  private static final int RECORDS_PER_MILLI_OF_GAP = 5;
  private static final long REPEAT_MILLIS = 5;
  private static final long NEVER = Long.MAX_VALUE;

  private final long leastGap;
  private final BooleanSupplier shortOfCpu;

  private int records;
  private long began;
  private long lastRecord;
  private long firstOutput = NEVER;
  private long lastOutput;
  private long requested = NEVER;
  private long notBefore;
  private long length = USUAL_MILLIS;

  /**
   * How long a commit takes, up to {@link #USUAL_MILLIS}. It is the shorter of the last two, so
   * that one hitch does not make the next records wait too.
   */
  private long cost;

  private long lastTook = NEVER;

  CommitPace(Duration leastGap, BooleanSupplier shortOfCpu) {
    this.shortOfCpu = shortOfCpu;
    this.leastGap = leastGap.toMillis();
  }

  /**
   * Notes a record in the open transaction.
   *
   * @param output whether another set or consumer may be waiting for it, which is not so for a
   *     changelog record
   */
  void sent(boolean output, long now) {
    if (records++ == 0) {
      began = now;
    }
    lastRecord = now;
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
    if (firstOutput == NEVER) {
      // No other set waits for a change of state, so a steady trickle of them shares one commit.
      due = Math.max(due, Math.min(lastRecord + USUAL_MILLIS, began + LONGEST_MILLIS));
    } else if (!busy) {
      // The records of one upstream commit become visible one partition after another. So wait for
      // a short quiet time, or the later ones would have to wait for the next commit.
      long quiet = lastOutput + cost / QUIET_TIMES_PER_COMMIT_TIME;
      due = Math.min(due, Math.min(quiet, firstOutput + cost));
    }
    // A stream is heavy for as long as it has brought a record for each millisecond.
    long heavyUntil = began + Math.min(LONGEST_MILLIS, records);
    if (heavyUntil > due && shortOfCpu.getAsBoolean()) {
      // A lull ends the wait, because whoever sends the input may be waiting for the output.
      due = Math.max(due, Math.min(heavyUntil, lastRecord + USUAL_MILLIS));
    }
    return Math.max(notBefore, due);
  }

  /**
   * Notes that a commit was requested. Streams ignores the request during a rebalance, so it is
   * repeated, but only after a short wait.
   */
  void requested(long now) {
    requested = now;
    notBefore = now + REPEAT_MILLIS;
  }

  /**
   * Notes a finished commit, and sets the pace of the next one.
   *
   * <p>The next commit waits at least as long as a commit takes (see {@link #cost}), and longer
   * after a large transaction. A broker writes the commit markers of all sets through one queue, so
   * sets that commit eagerly slow each other down. After a slow commit, a busy thread also keeps
   * its transaction open for longer, so that most of its time still goes to work.
   */
  void committed(long now) {
    long took = requested == NEVER ? 0 : now - requested;
    length = Math.max(USUAL_MILLIS, Math.min(LONGEST_MILLIS, WORK_PER_COMMIT_TIME * took));
    cost = Math.min(USUAL_MILLIS, Math.min(took, lastTook));
    lastTook = took;
    long gap = Math.max(cost, Math.min(USUAL_MILLIS, records / RECORDS_PER_MILLI_OF_GAP));
    notBefore = now + Math.max(leastGap, gap);
    ended();
  }

  /** Notes that no transaction is open any more. */
  void ended() {
    records = 0;
    firstOutput = NEVER;
    requested = NEVER;
  }
}
