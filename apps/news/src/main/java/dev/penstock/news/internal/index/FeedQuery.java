package dev.penstock.news.internal.index;

import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of feeds.
 *
 * @param after the last feed of the page before, or null for the first page
 */
public record FeedQuery(FeedFilter filter, FeedOrder order, @Nullable Position after, int limit) {}
