package dev.penstock.reports.internal.chapter;

import dev.penstock.reports.internal.pdf.Span;
import java.util.Arrays;
import java.util.List;

/** The segments' scores, added up over any part of a report. */
final class Evidence {
  /** The offsets at which segments meet, from 0 to the length of the text. */
  private final int[] cuts;

  /** The sum of the scores before each cut. */
  private final double[] sums;

  Evidence(List<Span> segments, List<Float> scores) {
    cuts = new int[segments.size() + 1];
    sums = new double[cuts.length];
    for (int i = 0; i < segments.size(); i++) {
      cuts[i + 1] = segments.get(i).end();
      sums[i + 1] = sums[i] + scores.get(i);
    }
  }

  /** A segment that is partly inside counts in proportion. */
  double in(Span span) {
    return before(span.end()) - before(span.start());
  }

  /** Returns the run of segments with the highest sum, which is empty if none is above zero. */
  Span strongestRun() {
    Span best = new Span(0, 0);
    double highest = 0;
    int lowest = 0;
    for (int cut = 1; cut < cuts.length; cut++) {
      if (sums[cut] <= sums[lowest]) {
        lowest = cut;
      } else if (sums[cut] - sums[lowest] > highest) {
        highest = sums[cut] - sums[lowest];
        best = new Span(cuts[lowest], cuts[cut]);
      }
    }
    return best;
  }

  private double before(int offset) {
    int found = Arrays.binarySearch(cuts, offset);
    if (found >= 0) {
      return sums[found];
    }
    int cut = -found - 2;
    double share = (offset - cuts[cut]) / (double) (cuts[cut + 1] - cuts[cut]);
    return sums[cut] + share * (sums[cut + 1] - sums[cut]);
  }
}
