package dev.penstock.news.internal.identity;

import dev.penstock.schemas.news.Fingerprint;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One look at a feed.
 *
 * @param prints the items, in document order and without repeats
 * @param delivered digests of the items whose text came along; only they can be published
 * @param whole whether this is the entire feed, so that an item not in it has left
 * @param previous when the feed was last read, or null if this is the first time
 */
public record FeedSnapshot(
    List<Fingerprint> prints,
    Set<Long> delivered,
    boolean whole,
    Instant time,
    @Nullable Instant previous) {}
