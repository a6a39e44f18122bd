package dev.penstock.news.internal.identity;

import com.google.common.collect.Lists;
import dev.penstock.schemas.news.Fingerprint;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Orders a document's items by date. Of two with the same date, the one nearer the top is newer.
 */
public final class ItemOrder {
  private ItemOrder() {}

  /** Returns the dates of the items that have one, in epoch seconds. */
  public static LongStream dates(List<Fingerprint> prints) {
    return prints.stream()
        .mapToLong(Fingerprint::getDate)
        .filter(date -> date != Fingerprints.ABSENT);
  }

  /** Takes items in document order, and returns the newest {@code count} of them, oldest first. */
  public static <T> List<T> newest(int count, List<T> items, Function<T, Fingerprint> print) {
    return Lists.reverse(items).stream()
        .sorted(Comparator.comparingLong(item -> print.apply(item).getDate()))
        .skip(Math.max(0, items.size() - count))
        .toList();
  }
}
