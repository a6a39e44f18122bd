package dev.penstock.news.internal.parse;

/**
 * HTML as the publisher wrote it, which is not yet safe to show.
 *
 * @param base the URL that its links are relative to, or an empty string if there is none
 */
public record Markup(String html, String base) {}
