/** Reads lists of feeds (OPML, URL lists, JSON Lines) and writes OPML. */
@NullMarked
package dev.penstock.news.internal.lists;

import org.jspecify.annotations.NullMarked;
