package dev.penstock.news.internal.parse;

import org.jspecify.annotations.Nullable;

/** A file attached to an item, with its media type and its length in bytes where they are given. */
public record Enclosure(String url, @Nullable String type, @Nullable Long length) {}
