package dev.penstock.news.internal.identity;

import static dev.penstock.news.internal.identity.Fingerprints.ABSENT;
import static dev.penstock.news.internal.identity.Fingerprints.digest;

import dev.penstock.schemas.news.Fingerprint;
import dev.penstock.schemas.news.SeenItem;
import dev.penstock.schemas.news.SeenItems;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/**
 * What a look at a feed changes.
 *
 * @param seen what to remember from now on
 * @param publications edits, then new items, each oldest first
 */
public record Reconciliation(SeenItems seen, List<Publication> publications) {
  /** The most items that count in one document. */
  public static final int MAX_DOCUMENT_ITEMS = 10_000;

  /** How long an item is remembered after it has left the document. */
  static final Duration MEMORY = Duration.ofDays(180);

  /** How many items are remembered beyond the size of the feed's largest document. */
  static final int SPARE_ITEMS = 1_000;

  /** More old-dated items than this at once are an archive, not news. */
  static final int MASS = 20;

  private static final Duration OLD = Duration.ofDays(1);

  /** Returns what is remembered of a feed that has never been read. */
  public static SeenItems nothingSeen() {
    return new SeenItems(List.of(), List.of(), 0, /* readWhole= */ false);
  }

  /**
   * Compares a sighting with what was seen before, and changes neither.
   *
   * @param topicOf chooses the topic of a new item, given its digest; its edits keep that topic
   */
  public static Reconciliation of(
      String feedId,
      SeenItems before,
      Sighting sighting,
      int backfill,
      LongFunction<String> topicOf) {
    List<SeenItem> seen = before.getItems();
    List<Fingerprint> prints = sighting.prints();
    int[] partners = Matching.of(prints, seen, sighting.time());

    List<SeenItem> kept = new ArrayList<>();
    List<SeenItem> edited = new ArrayList<>();
    List<SeenItem> unseen = new ArrayList<>();
    BitSet matched = new BitSet();
    Set<Long> serials = new HashSet<>();
    seen.forEach(item -> serials.add(item.getSerial()));
    for (int i = 0; i < prints.size(); i++) {
      Fingerprint print = prints.get(i);
      SeenItem item;
      if (partners[i] == Matching.NONE) {
        item =
            new SeenItem(print, serial(print, serials), 0, 0, sighting.time().toEpochMilli(), 0L);
        unseen.add(item);
      } else {
        matched.set(partners[i]);
        SeenItem old = seen.get(partners[i]);
        item = seenAgain(old, print, sighting);
        if (item.getRevision() > old.getRevision()) {
          edited.add(item);
        }
      }
      kept.add(item);
    }

    List<String> topics = new ArrayList<>(before.getTopics());
    List<Publication> publications = new ArrayList<>();
    for (SeenItem item : oldestFirst(edited.size(), edited)) {
      publications.add(publication(feedId, item, topics, /* backfill= */ false));
    }
    unseen.removeIf(item -> !sighting.delivered().contains(digest(item.getPrint())));
    Predicate<SeenItem> archived = archived(unseen, before, sighting, backfill);
    List<SeenItem> fresh = unseen.stream().filter(archived.negate()).toList();
    List<SeenItem> announced =
        new ArrayList<>(oldestFirst(backfill, unseen.stream().filter(archived).toList()));
    announced.addAll(oldestFirst(fresh.size(), fresh));
    for (SeenItem item : announced) {
      String topic = topicOf.apply(digest(item.getPrint()));
      if (!topics.contains(topic)) {
        topics.add(topic);
      }
      item.setTopic(topics.indexOf(topic));
      item.setRevision(1);
      publications.add(publication(feedId, item, topics, archived.test(item)));
    }

    int largest = Math.max(before.getLargestDocument(), prints.size());
    kept.addAll(absent(seen, matched, sighting, largest + SPARE_ITEMS - kept.size()));
    return new Reconciliation(
        new SeenItems(kept, topics, largest, before.getReadWhole() || sighting.whole()),
        publications);
  }

  private static SeenItem seenAgain(SeenItem old, Fingerprint print, Sighting sighting) {
    // Undelivered means as in the last poll. If it differs, a push has told of a later version.
    Fingerprint latest = sighting.delivered().contains(digest(print)) ? print : old.getPrint();
    boolean edit =
        old.getRevision() > 0
            && (latest.getTitle() != old.getPrint().getTitle()
                || latest.getBody() != old.getPrint().getBody());
    return new SeenItem(
        latest,
        old.getSerial(),
        old.getRevision() + (edit ? 1 : 0),
        old.getTopic(),
        old.getFirstSeen(),
        0L);
  }

  /** Tells the unseen items that were there all along from those that were just posted. */
  private static Predicate<SeenItem> archived(
      List<SeenItem> unseen, SeenItems before, Sighting sighting, int backfill) {
    Instant previous = sighting.previous();
    if (previous == null) {
      return item -> true;
    }
    long newestSeen =
        before.getItems().stream()
            .mapToLong(item -> item.getPrint().getDate())
            .filter(date -> date != ABSENT)
            .max()
            .orElse(Long.MAX_VALUE);
    long horizon = Math.min(newestSeen, previous.minus(OLD).getEpochSecond());
    Predicate<SeenItem> old =
        item -> item.getPrint().getDate() != ABSENT && item.getPrint().getDate() < horizon;
    boolean mass = unseen.stream().filter(old).count() > Math.max(MASS, backfill);
    return mass || !before.getReadWhole() ? old : item -> false;
  }

  /** Returns the items to remember although the sighting lacks them, the last to leave first. */
  private static List<SeenItem> absent(
      List<SeenItem> seen, BitSet matched, Sighting sighting, int room) {
    long now = sighting.time().getEpochSecond();
    List<SeenItem> absent = new ArrayList<>();
    for (int i = matched.nextClearBit(0); i < seen.size(); i = matched.nextClearBit(i + 1)) {
      SeenItem item = seen.get(i);
      if (item.getLeft() == 0 && sighting.whole()) {
        absent.add(
            new SeenItem(
                item.getPrint(),
                item.getSerial(),
                item.getRevision(),
                item.getTopic(),
                item.getFirstSeen(),
                now));
      } else if (item.getLeft() == 0 || now - item.getLeft() < MEMORY.toSeconds()) {
        absent.add(item);
      }
    }
    absent.sort(
        Comparator.comparingLong(item -> item.getLeft() == 0 ? 0 : now - item.getLeft() + 1));
    return absent.subList(0, Math.min(room, absent.size()));
  }

  // From the guid where there is one, so that a feed that is added again gives the same ids.
  private static long serial(Fingerprint print, Set<Long> taken) {
    long serial = print.getGuid() == ABSENT ? digest(print) : print.getGuid();
    while (!taken.add(serial)) {
      serial = Fingerprints.combine(serial, digest(print));
    }
    return serial;
  }

  private static List<SeenItem> oldestFirst(int count, List<SeenItem> items) {
    return Chronology.newest(count, items, SeenItem::getPrint);
  }

  private static Publication publication(
      String feedId, SeenItem item, List<String> topics, boolean backfill) {
    return new Publication(
        digest(item.getPrint()),
        Fingerprints.itemId(feedId, item.getSerial()),
        topics.get(item.getTopic()),
        item.getRevision(),
        backfill,
        Instant.ofEpochMilli(item.getFirstSeen()));
  }
}
