/** The fetch set: downloads and reads a feed, and reports what came of it. */
@NullMarked
package dev.penstock.news.internal.fetch;

import org.jspecify.annotations.NullMarked;
