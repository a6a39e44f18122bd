package dev.penstock.pipe.internal.meters;

import java.util.concurrent.atomic.LongAdder;

/** The counts of one pipe on this instance, over all its partitions. Thread-safe. */
public final class PipeMeters {
  public final LongAdder records = new LongAdder();
  public final LongAdder retries = new LongAdder();
  public final LongAdder deadLetters = new LongAdder();
  public final LongAdder timedOut = new LongAdder();

  /** Calls, splits or merges. */
  public final LongAdder held = new LongAdder();
}
