package dev.penstock.news.internal.identity;

import static dev.penstock.news.internal.identity.Fingerprints.ABSENT;
import static dev.penstock.news.internal.identity.Fingerprints.combine;

import dev.penstock.schemas.news.Fingerprint;
import dev.penstock.schemas.news.SeenItem;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Matches a document's items with the items seen before, trying the strongest evidence first. A
 * value counts as evidence only if exactly one item on each side has it, because a guid, link or
 * title that several items share identifies none of them.
 */
final class ItemMatcher {
  static final int NONE = -1;

  private static final int SHARED = -2;
  private static final Duration RECENTLY = Duration.ofDays(1);

  private final List<Fingerprint> document;
  private final List<SeenItem> seen;
  private final List<Fingerprint> seenPrints;
  private final int[] matches;
  private final BitSet taken = new BitSet();
  private int unmatched;

  private ItemMatcher(List<Fingerprint> document, List<SeenItem> seen) {
    this.document = document;
    this.seen = seen;
    seenPrints = seen.stream().map(SeenItem::getPrint).toList();
    matches = new int[document.size()];
    Arrays.fill(matches, NONE);
    unmatched = document.size();
  }

  /**
   * Returns the index in {@code seen} of each item of the document, or {@link #NONE} for an item
   * that is new. The document must have no repeated items.
   */
  static int[] of(List<Fingerprint> document, List<SeenItem> seen, Instant now) {
    ItemMatcher matcher = new ItemMatcher(document, seen);
    long recently = now.minus(RECENTLY).getEpochSecond();
    matcher.matchBy(Fingerprints::digest);
    matcher.matchBy(Fingerprint::getGuid);
    matcher.matchBy(p -> hashIfAllPresent(p.getLink(), p.getTitle(), p.getDate()));
    matcher.matchBy(p -> hashIfAllPresent(p.getLink(), p.getDate()));
    matcher.matchBy(p -> hashIfAllPresent(p.getTitle(), p.getDate()));
    // A regular column reuses its link and title. So an item that has been gone for a day, and
    // comes back with another date, is a new item.
    matcher.matchBy(
        p -> hashIfAllPresent(p.getLink(), p.getTitle()),
        (item, old) -> datesAgree(item, old) || old.getLeft() == 0 || old.getLeft() > recently);
    matcher.matchBy(
        Fingerprint::getLink,
        (item, old) -> guidsAgree(item, old) && (datesAgree(item, old) || sameBody(item, old)));
    matcher.matchBy(Fingerprint::getTitle, ItemMatcher::nothingContradicts);
    matcher.matchBy(Fingerprint::getBody, ItemMatcher::nothingContradicts);
    return matcher.matches;
  }

  private void matchBy(ToLongFunction<Fingerprint> evidence) {
    matchBy(evidence, (item, old) -> true);
  }

  private void matchBy(
      ToLongFunction<Fingerprint> evidence, BiPredicate<Fingerprint, SeenItem> plausible) {
    if (unmatched == 0 || taken.cardinality() == seen.size()) {
      return;
    }
    // Only the values of unmatched items are indexed, because there are usually few of those and
    // many seen items.
    long[] wanted =
        IntStream.range(0, matches.length)
            .filter(item -> matches[item] == NONE)
            .mapToLong(item -> evidence.applyAsLong(document.get(item)))
            .filter(value -> value != ABSENT)
            .sorted()
            .toArray();
    int[] items = indexes(wanted, document, evidence);
    int[] olds = indexes(wanted, seenPrints, evidence);
    for (int value = 0; value < wanted.length; value++) {
      int item = items[value];
      int old = olds[value];
      if (item >= 0
          && old >= 0
          && !taken.get(old)
          && plausible.test(document.get(item), seen.get(old))) {
        matches[item] = old;
        taken.set(old);
        unmatched--;
      }
    }
  }

  /**
   * Returns, for each of the sorted values, the index of the one fingerprint that has it. The entry
   * is {@link #NONE} if no fingerprint has it, and {@link #SHARED} if several do.
   */
  private static int[] indexes(
      long[] values, List<Fingerprint> prints, ToLongFunction<Fingerprint> evidence) {
    int[] indexes = new int[values.length];
    Arrays.fill(indexes, NONE);
    for (int i = 0; i < prints.size(); i++) {
      int value = Arrays.binarySearch(values, evidence.applyAsLong(prints.get(i)));
      if (value >= 0) {
        indexes[value] = indexes[value] == NONE ? i : SHARED;
      }
    }
    return indexes;
  }

  private static long hashIfAllPresent(long... fields) {
    for (long field : fields) {
      if (field == ABSENT) {
        return ABSENT;
      }
    }
    return combine(fields);
  }

  private static boolean nothingContradicts(Fingerprint item, SeenItem old) {
    return guidsAgree(item, old)
        && datesAgree(item, old)
        && compatible(item.getLink(), old.getPrint().getLink());
  }

  private static boolean guidsAgree(Fingerprint item, SeenItem old) {
    return compatible(item.getGuid(), old.getPrint().getGuid());
  }

  private static boolean datesAgree(Fingerprint item, SeenItem old) {
    return compatible(item.getDate(), old.getPrint().getDate());
  }

  private static boolean sameBody(Fingerprint item, SeenItem old) {
    return item.getBody() != ABSENT && item.getBody() == old.getPrint().getBody();
  }

  private static boolean compatible(long one, long other) {
    return one == other || one == ABSENT || other == ABSENT;
  }
}
