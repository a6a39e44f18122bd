package dev.penstock.bench.pipes;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an output has the result of each record once, with its key and in its key's order.
 */
final class OutputCheck {
  private final int records;
  private final int keys;

  /** For each key, the number of the record whose result must come next. */
  private final int[] next;

  private int count;

  OutputCheck(int records, int keys) {
    this.records = records;
    this.keys = keys;
    this.next = IntStream.range(0, keys).toArray();
  }

  /** Takes the output's next record, and returns its number. It throws if the record is wrong. */
  int accept(@Nullable String key, @Nullable String value) {
    int number = value == null ? -1 : Work.numberOf(value);
    if (number < 0 || number >= records || !Work.key(number, keys).equals(key)) {
      throw new IllegalStateException("No input has the result " + key + "=" + value);
    }
    int due = next[number % keys];
    if (number < due) {
      throw new IllegalStateException("The result of record " + number + " came twice");
    }
    if (number > due) {
      throw new IllegalStateException("The result of record " + due + " is lost or out of order");
    }
    next[number % keys] += keys;
    count++;
    return number;
  }

  /** Returns how many results have come. */
  int count() {
    return count;
  }
}
