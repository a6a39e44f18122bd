package dev.penstock.news.internal.parse;

/**
 * HTML as the publisher wrote it: not cleaned.
 *
 * @param base the address that its links are relative to; empty when there is none
 */
public record Markup(String html, String base) {}
