package dev.penstock.news.internal.identity;

import java.time.Instant;

/** The decision to publish the item that has this digest. */
public record ItemToPublish(
    long digest, String id, String topic, int revision, boolean backfill, Instant firstSeen) {
  /** Returns whether the item was just posted, rather than edited or found in the archive. */
  public boolean isFresh() {
    return revision == 1 && !backfill;
  }
}
