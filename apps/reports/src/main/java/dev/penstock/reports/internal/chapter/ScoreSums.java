package dev.penstock.reports.internal.chapter;

import dev.penstock.reports.internal.pdf.TextRange;
import java.util.Arrays;
import java.util.List;

/** Adds up the scores of the segments in any part of a report. */
final class ScoreSums {
  /** The offsets at which segments meet, from 0 to the length of the text. */
  private final int[] boundaries;

  /** For each boundary, the sum of the scores of the segments before it. */
  private final double[] sums;

  ScoreSums(List<TextRange> segments, List<Float> scores) {
    boundaries = new int[segments.size() + 1];
    sums = new double[boundaries.length];
    for (int i = 0; i < segments.size(); i++) {
      boundaries[i + 1] = segments.get(i).end();
      sums[i + 1] = sums[i] + scores.get(i);
    }
  }

  /** Returns the total score of a range. A segment that is partly inside counts in proportion. */
  double in(TextRange range) {
    return before(range.end()) - before(range.start());
  }

  /**
   * Returns the consecutive segments with the highest total, or an empty range if no score is
   * positive.
   */
  TextRange bestRun() {
    TextRange best = new TextRange(0, 0);
    double highest = 0;
    int lowest = 0;
    for (int boundary = 1; boundary < boundaries.length; boundary++) {
      if (sums[boundary] <= sums[lowest]) {
        lowest = boundary;
      } else if (sums[boundary] - sums[lowest] > highest) {
        highest = sums[boundary] - sums[lowest];
        best = new TextRange(boundaries[lowest], boundaries[boundary]);
      }
    }
    return best;
  }

  private double before(int offset) {
    int found = Arrays.binarySearch(boundaries, offset);
    if (found >= 0) {
      return sums[found];
    }
    int boundary = -found - 2;
    double share =
        (offset - boundaries[boundary])
            / (double) (boundaries[boundary + 1] - boundaries[boundary]);
    return sums[boundary] + share * (sums[boundary + 1] - sums[boundary]);
  }
}
