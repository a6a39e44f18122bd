/** Decides when a feed is polled next. */
@NullMarked
package dev.penstock.news.internal.schedule;

import org.jspecify.annotations.NullMarked;
