package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.MergeOutcome;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OpenMerge;
import dev.penstock.schemas.pipe.PartStatus;

/** Counts what has reached a merge, and says whether that closes it. */
final class MergeCounts {
  private static final String ZERO = "0/1";

  private MergeCounts() {}

  static OpenMerge begin(HeldRecord result, long deadline) {
    return new OpenMerge(
        result, deadline, 0L, RecordLineage.UNKNOWN, RecordLineage.UNKNOWN, -1L, ZERO, ZERO, false);
  }

  /**
   * Counts one part of a split. A replayed part was already counted when it failed, so it only
   * takes that failure back.
   */
  static void count(OpenMerge merge, RecordLineage lineage, RecordLineage.Part part) {
    merge.setTotal(Math.max(merge.getTotal(), part.total()));
    merge.setHighestIndex(Math.max(merge.getHighestIndex(), part.index()));
    if (!lineage.replayed()) {
      merge.setReported(Fraction.parse(merge.getReported()).plus(1, lineage.share()).toString());
    }
    int failures = (lineage.status() == PartStatus.FAILED ? 1 : 0) - (lineage.replayed() ? 1 : 0);
    if (failures != 0) {
      merge.setFailed(Fraction.parse(merge.getFailed()).plus(failures, lineage.share()).toString());
    }
  }

  static boolean complete(OpenMerge merge) {
    return merge.getTotal() != RecordLineage.UNKNOWN
        && Fraction.parse(merge.getReported()).floor() >= merge.getTotal();
  }

  static MergeOutcome outcome(OpenMerge merge, MergeOutcome.Reason reason) {
    long failed = Math.max(0, Fraction.parse(merge.getFailed()).ceiling());
    long missing =
        switch (reason) {
          case COUNT, PREDICATE, WINDOW -> 0;
          case COMPLETE -> failed;
          case DEADLINE ->
              merge.getExpected() == RecordLineage.UNKNOWN
                  ? failed + absent(merge)
                  : merge.getExpected() - merge.getParts();
        };
    return new MergeOutcome(reason, merge.getParts(), missing, missing > 0 || merge.getPartial());
  }

  /**
   * Returns how many parts have not arrived. Until the last part arrives, the total is unknown, but
   * there is at least one part after the highest that was seen.
   */
  private static long absent(OpenMerge merge) {
    long total =
        merge.getTotal() == RecordLineage.UNKNOWN ? merge.getHighestIndex() + 2 : merge.getTotal();
    return total - Fraction.parse(merge.getReported()).floor();
  }
}
