package dev.penstock.news.internal.identity;

import dev.penstock.schemas.news.Fingerprint;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The items that one poll or push found in a feed.
 *
 * @param prints the items' fingerprints, in document order and without repeats
 * @param delivered the digests of the items that came with their text; only those can be published
 * @param whole whether this is the entire document, so that a missing item has left the feed
 * @param previous when the feed was last read, or null if this is the first time
 */
public record FeedSnapshot(
    List<Fingerprint> prints,
    Set<Long> delivered,
    boolean whole,
    Instant time,
    @Nullable Instant previous) {}
