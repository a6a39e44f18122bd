package dev.penstock.news.internal.feeds;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.penstock.news.internal.identity.Fingerprints;
import dev.penstock.news.internal.identity.ItemChanges;
import dev.penstock.news.internal.identity.KnownItems;
import dev.penstock.pipe.KeyedContext;
import dev.penstock.schemas.news.Document;
import dev.penstock.schemas.news.DocumentExceptions;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.Fingerprint;
import dev.penstock.schemas.news.SeenItem;
import dev.penstock.schemas.news.SeenItems;
import dev.penstock.schemas.news.SeenPage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One feed's seen items and the items of its last polled document, as they are stored. A change
 * writes only the pages that it touches, so its cost does not grow with the feed.
 *
 * <p>The newest items are in {@link Stores#SEEN}, and when there are enough of them they move to a
 * page. The last document is nearly always the seen items that have not left the feed, so only the
 * exceptions are stored. Format 1 kept all items with the newest, and the document's digests apart;
 * the first save puts that in order.
 */
final class SeenStore {
  private static final int PAGE_ITEMS = 32;
  private static final DocumentExceptions NO_EXCEPTIONS =
      new DocumentExceptions(List.of(), List.of());

  private final Feed feed;
  private final KeyedContext<?> context;
  private final Map<String, List<SeenItem>> pages = new LinkedHashMap<>();
  private SeenItems newest;
  private DocumentExceptions exceptions;
  private Optional<byte[]> format1Digests;
  private Map<Long, Fingerprint> lastDocument = new HashMap<>();

  SeenStore(Feed feed, KeyedContext<?> context) {
    this.feed = feed;
    this.context = context;
    Optional<SeenItems> stored = context.state(Stores.SEEN).get();
    newest = stored.orElseGet(ItemChanges::nothingSeen);
    exceptions =
        stored.flatMap(unused -> context.state(Stores.EXCEPTIONS).get()).orElse(NO_EXCEPTIONS);
    format1Digests = stored.flatMap(unused -> context.state(Stores.FORMAT_1_DIGESTS).get());
    if (feed.getSeenPages() > 0) {
      context
          .state(Stores.SEEN_PAGES)
          .scan("", feed.getSeenPages())
          .forEach(page -> pages.put(page.getKey(), page.getValue().getItems()));
    }
    lastDocument.putAll(present(seen().getItems()));
    exceptions.getUnlisted().forEach(lastDocument::remove);
    exceptions
        .getUnrecorded()
        .forEach(print -> lastDocument.put(Fingerprints.digest(print), print));
  }

  SeenItems seen() {
    List<SeenItem> all = new ArrayList<>();
    pages.values().forEach(all::addAll);
    all.addAll(newest.getItems());
    return withItems(newest, all);
  }

  /** Returns the digests of the last polled document. */
  Set<Long> known() {
    return format1Digests
        .map(ByteBuffer::wrap)
        .map(KnownItems::unpack)
        .orElse(lastDocument.keySet());
  }

  /** Returns whether {@link #wholeDocument} can fill in the items that a poll leaves out. */
  boolean knowsFingerprints() {
    return format1Digests.isEmpty();
  }

  /** Returns all fingerprints of a polled document, including those that did not travel. */
  List<Fingerprint> wholeDocument(Document document) {
    List<Fingerprint> prints = new ArrayList<>(document.getPrints());
    if (document.getChange() != null) {
      Set<Long> removed = Set.copyOf(document.getChange().getRemoved());
      Set<Integer> replaced = Set.copyOf(document.getChange().getReplacedGroups());
      lastDocument.forEach(
          (digest, print) -> {
            if (!removed.contains(digest) && !replaced.contains(KnownItems.groupOf(digest))) {
              prints.add(print);
            }
          });
    }
    return prints;
  }

  /** Stores the items that are seen after a poll, and the document that it found. */
  void savePolled(SeenItems seen, List<Fingerprint> document) {
    lastDocument = Maps.uniqueIndex(document, Fingerprints::digest);
    if (format1Digests.isPresent()) {
      context.state(Stores.FORMAT_1_DIGESTS).clear();
      format1Digests = Optional.empty();
    }
    save(seen);
  }

  /** Stores the items that are seen now. The last polled document stays as it is. */
  void save(SeenItems seen) {
    Map<Long, SeenItem> unplaced = new LinkedHashMap<>();
    seen.getItems().forEach(item -> unplaced.put(item.getSerial(), item));
    for (String page : List.copyOf(pages.keySet())) {
      savePage(page, takeCurrent(requireNonNull(pages.get(page)), unplaced));
    }
    List<SeenItem> rest = takeCurrent(newest.getItems(), unplaced);
    // A document lists its newest item first. Items that are stored in the order in which they came
    // also leave together.
    rest.addAll(Lists.reverse(List.copyOf(unplaced.values())));
    for (; rest.size() > PAGE_ITEMS; rest = rest.subList(PAGE_ITEMS, rest.size())) {
      savePage(String.valueOf(feed.getSeenPages()), List.copyOf(rest.subList(0, PAGE_ITEMS)));
      feed.setSeenPages(feed.getSeenPages() + 1);
    }
    SeenItems changed = withItems(seen, List.copyOf(rest));
    if (!changed.equals(newest)) {
      context.state(Stores.SEEN).set(changed);
      newest = changed;
    }
    saveExceptions(present(seen.getItems()));
  }

  void clear() {
    pages.keySet().forEach(context.state(Stores.SEEN_PAGES)::remove);
    context.state(Stores.SEEN).clear();
    saveExceptions(NO_EXCEPTIONS);
    format1Digests.ifPresent(unused -> context.state(Stores.FORMAT_1_DIGESTS).clear());
  }

  private void savePage(String page, List<SeenItem> items) {
    if (items.isEmpty()) {
      pages.remove(page);
      context.state(Stores.SEEN_PAGES).remove(page);
    } else if (!items.equals(pages.put(page, items))) {
      context.state(Stores.SEEN_PAGES).put(page, new SeenPage(items));
    }
  }

  private void saveExceptions(Map<Long, Fingerprint> present) {
    saveExceptions(
        new DocumentExceptions(
            List.copyOf(
                Maps.filterKeys(lastDocument, digest -> !present.containsKey(digest)).values()),
            List.copyOf(Sets.difference(present.keySet(), lastDocument.keySet()))));
  }

  private void saveExceptions(DocumentExceptions changed) {
    if (changed.equals(exceptions)) {
      return;
    }
    exceptions = changed;
    if (changed.equals(NO_EXCEPTIONS)) {
      context.state(Stores.EXCEPTIONS).clear();
    } else {
      context.state(Stores.EXCEPTIONS).set(changed);
    }
  }

  /** Returns those of some stored items that are still remembered, as they are now. */
  private static List<SeenItem> takeCurrent(List<SeenItem> stored, Map<Long, SeenItem> unplaced) {
    List<SeenItem> current = new ArrayList<>();
    for (SeenItem item : stored) {
      SeenItem now = unplaced.remove(item.getSerial());
      if (now != null) {
        current.add(now);
      }
    }
    return current;
  }

  /** Returns the fingerprints of the items that have not left the feed, by their digests. */
  private static Map<Long, Fingerprint> present(List<SeenItem> items) {
    Map<Long, Fingerprint> prints = new HashMap<>();
    for (SeenItem item : items) {
      if (item.getLeft() == 0) {
        prints.put(Fingerprints.digest(item.getPrint()), item.getPrint());
      }
    }
    return prints;
  }

  private static SeenItems withItems(SeenItems seen, List<SeenItem> items) {
    return new SeenItems(items, seen.getTopics(), seen.getLargestDocument(), seen.getReadWhole());
  }
}
