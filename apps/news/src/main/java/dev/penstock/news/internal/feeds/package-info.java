/** The feeds set, which keeps each feed's settings, its schedule and the items it has seen. */
@NullMarked
package dev.penstock.news.internal.feeds;

import org.jspecify.annotations.NullMarked;
