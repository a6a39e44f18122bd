package dev.penstock.news.internal.fetch;

import dev.penstock.schemas.news.FeedEvent;
import java.util.List;

/** Events for one feed, which the fetch set sends to the feeds set in this order. */
public record Report(String feed, List<FeedEvent> events) {}
