package dev.penstock.bench.news;

import java.util.HashSet;
import java.util.Set;

/** What was posted and what was delivered. Thread-safe. */
final class Ledger {
  private final Set<String> outstanding = new HashSet<>();
  private int posted;
  private int surplus;

  /**
   * A count of items.
   *
   * @param surplus deliveries of an item that had been delivered before, or was never posted
   */
  record Balance(int posted, int missing, int surplus) {
    boolean isExact() {
      return posted > 0 && missing == 0 && surplus == 0;
    }
  }

  synchronized void posted(String guid) {
    outstanding.add(guid);
    posted++;
  }

  synchronized void delivered(String guid) {
    if (!outstanding.remove(guid)) {
      surplus++;
    }
  }

  synchronized Balance balance() {
    return new Balance(posted, outstanding.size(), surplus);
  }
}
